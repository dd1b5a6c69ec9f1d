package document

// Compared reports whether at least two versions could plan. A search with fewer has no answer.
func (b *Bisection) Compared() bool {
	planned := 0
	for _, trial := range b.Trials {
		if trial.Result != "error" {
			planned++
		}
	}
	return planned > 1
}
