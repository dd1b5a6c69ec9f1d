package main

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
)

// A check tests one safety rule with many trials. Starting Terraform is what costs, so a round puts its trials side by
// side in one configuration.
type check struct {
	name string
	// trial says what one trial is, for the output.
	trial     string
	roundSize int
	runRound  func(*trialRound) error
}

var cores = []core{oldTerraform, newTerraform, openTofu}

func (c check) run(o options) error {
	fmt.Printf("\n%s: a trial is %s\n", c.name, c.trial)
	// Even a short run has a round for each core.
	size := max(1, min(c.roundSize, o.trials/len(cores)))
	results := &totals{counts: map[string]*ratio{}}
	for number := 0; number*size < o.trials; number++ {
		isOtherRound := o.onlyRound != every && o.onlyRound != number
		lacksTheTrial := o.onlyTrial != every && o.onlyTrial/size != number
		if isOtherRound || lacksTheTrial {
			continue
		}
		r := &trialRound{options: o, totals: results, check: c.name, number: number, size: size}
		if err := r.run(c.runRound); err != nil {
			return fmt.Errorf("%s: %w\n%s", r, err, r.rerun(every))
		}
	}
	results.print(c.name)
	switch {
	case results.failures > 0:
		return fmt.Errorf("%d failures", results.failures)
	case results.trialsRun == 0:
		return errors.New("no trial ran")
	}
	return nil
}

// A trialRound is one generated repository, with the trials from number*size on.
type trialRound struct {
	options
	*totals
	check        string
	number, size int
}

func (r *trialRound) run(body func(*trialRound) error) error {
	failuresBefore := r.failures
	if err := body(r); err != nil {
		return err
	}
	r.trialsRun += len(r.trialNumbers())
	fmt.Printf("%s: %d trials, %d failures\n", r, len(r.trialNumbers()), r.failures-failuresBefore)
	if r.failures > failuresBefore {
		return nil
	}
	return os.RemoveAll(r.dir())
}

func (r *trialRound) trialNumbers() []int {
	if r.onlyTrial != every {
		return []int{r.onlyTrial}
	}
	numbers := make([]int, r.size)
	for i := range numbers {
		numbers[i] = r.number*r.size + i
	}
	return numbers
}

// roundRNG decides what the round's trials share, and trialRNG all else.
func (r *trialRound) roundRNG() *rand.Rand { return r.rng(r.number, every) }

func (r *trialRound) trialRNG(trial int) *rand.Rand { return r.rng(r.number, trial) }

// core shifts by one every third round, so that what a check chooses by number%3 meets every core.
func (r *trialRound) core() core { return cores[(r.number+r.number/3)%len(cores)] }

func (r *trialRound) dir() string { return filepath.Join(r.output, fmt.Sprintf("round-%d", r.number)) }

func (r *trialRound) String() string {
	return fmt.Sprintf("round %d (%s)", r.number, r.core().release())
}

// fail reports a broken rule. The trial is every where the fault is the whole round's.
func (r *trialRound) fail(trial int, format string, args ...any) {
	r.failures++
	fmt.Printf("FAIL %s\n     in %s, %s\n     %s\n", fmt.Sprintf(format, args...), r, r.dir(), r.rerun(trial))
}

func (r *trialRound) rerun(trial int) string {
	only := fmt.Sprintf("-trial %d", trial)
	if trial == every {
		only = fmt.Sprintf("-round %d", r.number)
	}
	return fmt.Sprintf("rerun: go run ./tools/soak -binary %s -seed %d -trials %d %s %s",
		r.binary, r.seed, r.trials, only, r.check)
}

// trialName starts the name of all that a trial declares or creates.
func trialName(trial int) string { return fmt.Sprintf("t%d", trial) }

type totals struct {
	trialsRun, failures int
	counts              map[string]*ratio
}

type ratio struct{ part, whole int }

// count adds a case to a line of the output, such as "patched: 3 of 4".
func (t *totals) count(label string, holds bool) {
	if t.counts[label] == nil {
		t.counts[label] = &ratio{}
	}
	t.counts[label].whole++
	if holds {
		t.counts[label].part++
	}
}

func (t *totals) print(check string) {
	fmt.Printf("%s: %d trials, %d failures\n", check, t.trialsRun, t.failures)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, label := range slices.Sorted(maps.Keys(t.counts)) {
		fmt.Fprintf(table, "  %s\t%d of %d\n", label, t.counts[label].part, t.counts[label].whole)
	}
	_ = table.Flush()
}
