package document

import (
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

// stateNames are the states of `tftrace show`, in the order that a plan makes them, and then the API's values.
var stateNames = [...]string{"stored", "prior", "config", "proposed", "planned", "sent", "answered"}

// firstOfAPI is the position of "sent".
const firstOfAPI = 5

// Stages holds a value for each of stateNames.
type Stages [len(stateNames)]value.Value

// stays reports whether prior and planned are the same, as those elements are that stay in a list which grows or
// shrinks.
func (s Stages) stays() bool {
	const prior, planned = 1, 4
	return surelyEqual(s[prior], s[planned])
}

// surelyEqual is false for redacted and unknown values, which read alike whether or not they are.
func surelyEqual(a, b value.Value) bool {
	return a.Present() && !a.Contains(value.Masked) && !a.Contains(value.Unknown) && value.Equal(a, b)
}

// StateRow is one path of an object in each of its states.
type StateRow struct {
	Path    value.Path
	Changed bool
	Values  Stages
}

// stagesOf returns an object's whole states.
func stagesOf(s States) Stages {
	return Stages{s.Stored, s.Prior, s.Config, s.Proposed, s.Planned, s.Sent, s.Answered}
}

// StateRows takes the states apart, as deep as they have one shape.
func StateRows(s States) []StateRow {
	var rows []StateRow
	changed := value.NewPathSet(s.Changed)
	var descend func(value.Path, Stages)
	descend = func(path value.Path, values Stages) {
		steps := stepsBelow(path, values)
		if len(steps) == 0 && len(path) > 0 {
			rows = append(rows, StateRow{
				Path: path, Changed: changed.Overlaps(path) && !values.stays(), Values: values,
			})
		}
		for _, step := range steps {
			var children Stages
			for i, v := range values {
				children[i] = v.At(value.Path{step})
			}
			descend(path.Child(step), children)
		}
	}
	descend(nil, stagesOf(s))
	return rows
}

// stepsBelow returns the steps into the values, or none unless all are lists or all are maps.
func stepsBelow(path value.Path, values Stages) []value.Step {
	var largest value.Value
	for _, v := range values {
		// A null, an unknown or a redacted value fits any shape.
		if v.Kind < value.Bool {
			continue
		}
		isContainer := v.Kind == value.List || v.Kind == value.Map
		hasOtherShape := largest.Present() && v.Kind != largest.Kind
		if !isContainer || hasOtherShape {
			return nil
		}
		if len(v.Items()) >= len(largest.Items()) {
			largest = v
		}
	}
	if largest.Kind == value.Map {
		largest = largest.WithEntries(value.UnionKeys(values[:]...), largest.Items())
	}
	steps := make([]value.Step, max(len(largest.Items()), len(largest.Keys())))
	stepTo := largest.Steps(path)
	for i := range steps {
		steps[i] = stepTo(i)
	}
	return steps
}

// StatesHeading says which object the states are of, what is planned for it, and by whom.
func StatesHeading(s States) (name, plan string) {
	provider := ProviderLabel(Provider{Address: s.Provider, Version: s.ProviderVersion})
	object := ObjectName(&Change{Address: s.Address, Deposed: s.Deposed})
	return InUnit(object, s.Unit), text.Join(", ", string(s.Action), provider)
}
