package alike

import "github.com/tftrace/tftrace/internal/value"

// ServerAdded is a document whose prior has keys that the planned one lacks.
const ServerAdded Kind = "server-added-fields"

var serverAdded = Normalisation{
	Kind:          ServerAdded,
	Title:         "fields that the API adds",
	FalsePositive: "a field that you deleted, or that someone added",
	Advice:        "If you did not mean to remove them, add to `{path}` the fields that the API adds.",
	Ignorable:     true,
	Suspicion:     "The prior value has fields that the configuration lacks, as if the API had added them.",
	wording:       "fields that only the prior value has",
}

// ZerosDropped is JSON whose planned side has keys set to false or 0 that the prior lacks.
const ZerosDropped Kind = "dropped-zero-fields"

var zerosDropped = Normalisation{
	Kind:          ZerosDropped,
	Title:         "fields with false or 0 that the API drops",
	FalsePositive: "a field that you added to switch something off",
	Advice:        "If you did not just add them, take the fields that are `false` or `0` out of `{path}`.",
	Suspicion:     "The state lacks only fields that are false or 0, which many APIs leave out.",
	wording:       "fields with false or 0 that only the planned value has",
}

func (m *matcher) maps(prior, planned value.Value, format Kind) ([]Kind, bool) {
	var kinds []Kind
	var appeared, vanished bool
	keys := value.UnionKeys(prior, planned)
	if !m.spend(len(keys)) {
		return nil, false
	}
	defer func(outer string) { m.name = outer }(m.name)
	for _, key := range keys {
		m.name = key
		before, after := prior.Field(key), planned.Field(key)
		more, ok := m.match(before, after, format)
		onlyInPrior := after.Kind == value.Missing && before.Present()
		if !ok && format != "" && onlyInPrior {
			more, ok = []Kind{ServerAdded}, true
		}
		if !ok && format == JSONFormat && before.Kind == value.Missing && after.Scalar() && after.Zero() {
			more, ok = []Kind{ZerosDropped}, true
		}
		// An object that moves to another key is a choice: {block = {}} to {allow = {}}.
		appeared = appeared || (before.Unset() && after.Kind == value.Map)
		vanished = vanished || (after.Unset() && before.Kind == value.Map)
		if !ok || (appeared && vanished) {
			return nil, false
		}
		kinds = union(kinds, more...)
	}
	return kinds, true
}
