package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds where a provider's result differs from its plan, once core has rejected it. It gives no verdict:
// the change that was being applied keeps its own.

// Rejection is a rejected object with the values that differ.
type Rejection struct {
	*evidence.Rejection
	Mismatches []Mismatch
	// Possible are the paths that differ in some of the calls which may be the object's, where none is known for sure.
	Possible []value.Path
	// Config and Planned are those of the object's call, or absent.
	Config, Planned value.Value
	// Vanished is set when the provider returned no object at all.
	Vanished bool
}

// Mismatch is one path at which the provider returned another value than it planned. Either value may be absent.
type Mismatch struct {
	Path              value.Path
	Planned, Returned value.Value
	Equivalence       alike.Equivalence
	// FromError is set where the values are those that an error quotes.
	FromError bool
	// Words are the error's, where it quotes no pair of values.
	Words string
	// mayBeSet is set for a difference that core would accept in a set. Dump files do not tell a set from a list.
	mayBeSet bool
}

// ExplainRejection takes the nested paths from the object's call, and any other from its errors.
func ExplainRejection(rejected *evidence.Rejection) Rejection {
	r := Rejection{Rejection: rejected}
	r.compareCalls()
	var explained value.PathSet
	for _, m := range r.Mismatches {
		explained.Add(value.Attr(m.Path.Top()))
	}
	for _, problem := range rejected.Problems {
		if len(problem.Path) == 0 {
			r.Vanished = r.Vanished || problem.Now.Kind == value.Null
		} else if !explained.Overlaps(problem.Path) {
			m := mismatchAt(problem.Path, problem.Was, problem.Now)
			m.FromError = true
			if !problem.Was.Present() || !problem.Now.Present() {
				m = Mismatch{Path: problem.Path, Words: problem.Words}
			}
			r.Mismatches = append(r.Mismatches, m)
		}
	}
	mayHaveVanished := slices.ContainsFunc(r.Calls, func(c evidence.Applied) bool {
		return c.Answered.Kind == value.Null
	})
	if mayHaveVanished || r.Vanished || len(r.Mismatches) > 0 {
		r.Possible = nil
	}
	return r
}

// compareCalls keeps what holds for every call that core may have rejected. Where a dump file is lost, nothing does.
func (r *Rejection) compareCalls() {
	var rejectable [][]Mismatch
	var configs, plans []value.Value
	for _, call := range r.Calls {
		whole := call.Sent.Present() && call.Answered.Present()
		found := r.mismatchesIn(call)
		if whole && len(found) == 0 {
			continue
		}
		rejectable, configs, plans = append(rejectable, found), append(configs, call.Config), append(plans, call.Sent)
	}
	if len(rejectable) == 0 {
		return
	}
	r.Config, r.Planned = value.Shared(configs...), value.Shared(plans...)
	shared := rejectable[0]
	for _, other := range rejectable[1:] {
		shared = sharedMismatches(shared, other)
	}
	r.Vanished = len(shared) == 1 && len(shared[0].Path) == 0
	if !r.Vanished {
		r.Mismatches = shared
	}
	var listed value.PathSet
	for _, m := range slices.Concat(rejectable...) {
		if len(m.Path) > 0 && !listed.Overlaps(m.Path) {
			listed.Add(m.Path)
			r.Possible = append(r.Possible, m.Path)
		}
	}
}

func sharedMismatches(a, b []Mismatch) []Mismatch {
	byPath := make(map[string]Mismatch, len(b))
	for _, m := range b {
		byPath[m.Path.String()] = m
	}
	var shared []Mismatch
	for _, m := range a {
		if other, inBoth := byPath[m.Path.String()]; inBoth {
			m.Planned, m.Returned = value.Shared(m.Planned, other.Planned), value.Shared(m.Returned, other.Returned)
			if m.Equivalence.Description != other.Equivalence.Description {
				m.Equivalence = alike.Equivalence{}
			}
			shared = append(shared, m)
		}
	}
	return shared
}

// mismatchesIn compares as core does: a planned unknown may become anything, and the result may hold none.
func (r *Rejection) mismatchesIn(call evidence.Applied) []Mismatch {
	switch {
	case !call.Sent.Present() || !call.Answered.Present():
		return nil
	case call.Answered.Kind == value.Null:
		return []Mismatch{{}}
	}
	var found []Mismatch
	if r.Kind == evidence.InvalidResult {
		call.Answered.Walk(func(path value.Path, v value.Value) bool {
			if v.Kind == value.Unknown {
				found = append(found, Mismatch{Path: slices.Clone(path), Planned: call.Sent.At(path), Returned: v})
			}
			return true
		})
		return found
	}
	for i, name := range call.Sent.Keys() {
		named := func(p evidence.Problem) bool { return p.Path.Top() == name }
		if len(r.Problems) == 0 || slices.ContainsFunc(r.Problems, named) {
			found = append(found, attributeMismatches(name, call.Sent.Items()[i], call.Answered.Field(name))...)
		}
	}
	isSure := func(m Mismatch) bool { return !m.mayBeSet }
	if len(r.Problems) == 0 && slices.ContainsFunc(found, isSure) {
		return slices.DeleteFunc(found, func(m Mismatch) bool { return m.mayBeSet })
	}
	return found
}

func attributeMismatches(name string, planned, returned value.Value) []Mismatch {
	var p pairing
	paired, moved := p.within(returned, planned)
	var found []Mismatch
	asObject := func(v value.Value) value.Value { return value.MapOf(map[string]value.Value{name: v}) }
	value.EachDifference(asObject(planned), asObject(paired), func(d value.Difference) {
		if d.Before.Kind == value.Unknown {
			return
		}
		m := mismatchAt(d.Path, d.Before, d.After)
		if d.Before.Kind == value.List && d.After.Kind == value.List {
			// Elements of a set that turn out equal become one.
			mayCoalesce := d.Before.Contains(value.Unknown) && len(d.After.Items()) <= len(d.Before.Items())
			m.mayBeSet = mayCoalesce || value.Pairs(d.Before.Items(), d.After.Items(), value.Equal)
		}
		found = append(found, m)
	})
	if moved && len(found) == 0 {
		reordered := alike.Equivalence{Description: "same elements, other order"}
		return []Mismatch{{
			Path: value.Attr(name), Planned: planned, Returned: returned, Equivalence: reordered, mayBeSet: true,
		}}
	}
	return found
}

func mismatchAt(path value.Path, planned, returned value.Value) Mismatch {
	m := Mismatch{Path: path, Planned: planned, Returned: returned}
	if planned.Present() && returned.Present() {
		m.Equivalence, _ = alike.CompareAt(path, planned, returned)
	}
	return m
}

// Fix is what the user can do about the error. It may hold the placeholder {tool}.
func (r Rejection) Fix() string {
	switch {
	case r.Kind == evidence.InconsistentFinalPlan:
		return "Plan and apply again. " +
			"If the error returns, look for a file or a setting that changes between the two. " +
			"Without one, it is a bug in this provider or in that of a dependency."
	case r.Vanished:
		return "The object may exist, though the state lacks it. If it does, import it before the next apply."
	case r.Kind == evidence.InvalidResult:
		return "Try a newer version of the provider, or set the value yourself if it is an argument."
	default:
		return "The state holds what the provider returned. If that will do, write it in the configuration. " +
			"If the object is new, `{tool} untaint` keeps it from being replaced."
	}
}

// ProviderFix is what the provider's maintainer usually does about the error.
func (r Rejection) ProviderFix() ProviderFix {
	switch {
	case r.Vanished:
		return ProviderFix{
			SDKv2:     "have the read after a create retry until the API has the object, and not call `d.SetId(\"\")`.",
			Framework: "have Create and Update set the state, and not call `RemoveResource`.",
		}
	case r.Kind == evidence.InvalidResult:
		return ProviderFix{
			Framework: "have Create and Update set each computed attribute, to null if the API has none.",
		}
	default:
		return fixesByStage[AtApply]
	}
}

// IsObject reports whether a value is surely an object, whose keys are the schema's, and not a map.
func IsObject(v value.Value) bool { return v.Kind == value.Map && looksLikeObject(v) }
