package report

import (
	"testing"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// In a whole plan several of these conditions catch the same edit, so each is tested alone here.
func TestAnAttributeThatMayBeEditedIsNotKnown(t *testing.T) {
	old, other := value.Str("old"), value.Str("other")
	unknown, null, absent := value.Of(value.Unknown), value.Of(value.Null), value.Value{}
	following := func(cause diagnose.Cause, prior, config, planned value.Value) diagnose.Difference {
		d := diagnose.Difference{Prior: prior, Config: config, Planned: planned, Causing: true}
		d.Verdict, d.Cause = diagnose.KnockOn, cause
		return d
	}
	ownCause := following(diagnose.DependencyUnknown, old, unknown, unknown)
	ownCause.Verdict = diagnose.Real
	for story, c := range map[string]struct {
		difference diagnose.Difference
		isEdit     bool
	}{
		"an unknown input":               {following(diagnose.DependencyUnknown, old, unknown, unknown), false},
		"the same, by a plan JSON":       {following(diagnose.DependencyUnknown, old, absent, unknown), false},
		"a dependency's new value":       {following(diagnose.DependencyChange, old, other, other), false},
		"a computed value":               {diagnose.Difference{Prior: old, Config: null, Planned: unknown}, false},
		"a cause of its own":             {ownCause, true},
		"a new argument":                 {following(diagnose.DependencyUnknown, null, unknown, unknown), true},
		"a list that nothing looks into": {following(diagnose.DependencyUnknown, value.ListOf(old), absent, unknown), true},
		"a known value beside a trigger": {following(diagnose.Triggered, old, other, other), true},
		"a removed argument":             {diagnose.Difference{Prior: old, Config: null, Planned: null}, true},
	} {
		replaced := diagnose.Finding{Resource: &evidence.Resource{Action: evidence.Replace}}
		if got := mayBeOwnEdit(replaced, c.difference); got != c.isEdit {
			t.Errorf("%s: mayBeOwnEdit is %t", story, got)
		}
	}
}
