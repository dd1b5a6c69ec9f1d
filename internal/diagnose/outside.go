package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file tells what somebody changed outside Terraform from all else that a refresh changes in the state. It needs
// no planned change: a policy that is attached to a role by hand plans nothing. Whatever it cannot explain counts.

// Explanation says why a value that the refresh changed is no outside change.
type Explanation string

// The explanations, as the JSON report names them.
const (
	Normalised       Explanation = "normalised"
	OnlyComputed     Explanation = "computed"
	MaskedByAPI      Explanation = "masked"
	ManagedElsewhere Explanation = "managed-elsewhere"
	// repeatedTags is for a map such as tags_all, which only repeats the change of another.
	repeatedTags Explanation = "repeated-tags"
)

// Refresh is what the refresh did to one object.
type Refresh struct {
	*evidence.StateChange
	// Outside are the differences that nothing explains. Each is as in a plan that undoes it: Prior is the refreshed
	// value, and Planned the stored one.
	Outside []Difference
	// Explanations are those of the other differences.
	Explanations []Explanation
	// Opaque is set when the object is gone, or the evidence may lack a difference.
	Opaque bool

	// partlyManaged are the paths at which another resource accounts for some new elements, and nothing for others.
	partlyManaged []value.Path
}

// Counts reports whether anything of it may be an outside change.
func (r Refresh) Counts() bool { return r.Opaque || len(r.Outside) > 0 }

// Refreshes returns one for each object that the refresh changed, in a plan of any mode.
func Refreshes(run *evidence.Run) []Refresh {
	var refreshes []Refresh
	owners := newOwners(run)
	for _, changes := range [][]evidence.StateChange{run.StateChanges, run.Drift} {
		for i := range changes {
			if changes[i].Kind == evidence.Drifted {
				refreshes = append(refreshes, explainRefresh(&changes[i], owners))
			}
		}
	}
	return refreshes
}

func explainRefresh(change *evidence.StateChange, owners *owners) Refresh {
	differences, isWhole := undoing(change)
	r := Refresh{StateChange: change, Opaque: !isWhole}
	detail := cmp.Or(change.Detail, &evidence.Detail{})
	object := refreshedObject{resource: &change.Resource, stored: detail.Prior, refreshed: detail.Planned}
	settable := sync.OnceValues(func() (stored, refreshed value.Value) {
		return withoutComputed(detail.Schema, detail.Prior), withoutComputed(detail.Schema, detail.Planned)
	})
	marks := sync.OnceValue(func() *value.PathSet { return value.NewPathSet(detail.Marks()) })
	for _, d := range differences {
		if isFirstRead(change, d) {
			continue
		}
		var explanation Explanation
		switch {
		case sameButForEmptiness(d.Prior, d.Planned) || onlyNormalised(d, marks):
			explanation = Normalised
		case isMaskedByAPI(d.Prior) && marks().Overlaps(d.Path):
			explanation = MaskedByAPI
		case object.repeatsOtherTags(d.Path.Top()):
			explanation = repeatedTags
		case detail.Schema != nil && differsOnlyInComputed(d.Path, settable):
			explanation = OnlyComputed
		default:
			switch owners.share(object, d) {
			case allOfIt:
				explanation = ManagedElsewhere
			case partOfIt:
				r.partlyManaged = append(r.partlyManaged, d.Path)
			}
		}
		if explanation == "" {
			r.Outside = append(r.Outside, d)
		} else if explanation != repeatedTags && !slices.Contains(r.Explanations, explanation) {
			r.Explanations = append(r.Explanations, explanation)
		}
	}
	return r
}

// undoing returns the differences of a plan that would put the stored object back, and whether they are all.
func undoing(change *evidence.StateChange) (differences []Difference, isWhole bool) {
	add := func(path value.Path, refreshed, stored value.Value) {
		differences = append(differences, Difference{Path: path, Prior: refreshed, Planned: stored})
	}
	detail := change.Detail
	if change.Vanished() {
		return nil, false
	}
	if detail != nil && detail.Prior.Kind == value.Map && detail.Planned.Kind == value.Map {
		paired, _ := new(pairing).within(detail.Planned, detail.Prior)
		for _, d := range value.Diff(paired, detail.Prior) {
			add(d.Path, d.Before, d.After)
		}
		printedWhole := len(differences) > 0 && !detail.Fragment && !detail.Planned.Contains(value.Masked)
		return differences, detail.IsExact() || (printedWhole && !detail.MayHideSecretChange())
	}
	for _, note := range change.RefreshNotes {
		if len(note.Path) > 0 && note.Was.Present() && note.Now.Present() {
			add(note.Path, note.Now, note.Was)
		}
	}
	return differences, len(differences) > 0 && len(differences) == len(change.RefreshNotes)
}

// losslessKinds keep all of a value. The other normalisations add, drop or reorder something, as a person may too:
// a condition in a policy, the order of rules, a key in another account.
var losslessKinds = []alike.Kind{
	alike.Emptiness, alike.JSONFormat, alike.YAMLFormat, alike.XMLFormat, alike.Whitespace, alike.LetterCase,
	alike.Quotes, alike.NumberFormat, alike.Duration, alike.Instant, alike.Size, alike.TrailingDot, alike.TrailingSlash,
	alike.HostMask, alike.IPv6, alike.OneElement,
}

func onlyNormalised(d Difference, marks func() *value.PathSet) bool {
	equivalence, equivalent := alike.CompareAt(d.Path, d.Prior, d.Planned)
	isLossy := func(kind alike.Kind) bool { return !slices.Contains(losslessKinds, kind) }
	if !equivalent || slices.ContainsFunc(equivalence.Kinds, isLossy) {
		return false
	}
	if slices.Contains(equivalence.Kinds, alike.NumberFormat) && mayBeOtherRelease(d.Prior, d.Planned) {
		return false
	}
	return !slices.ContainsFunc(equivalence.Kinds, alike.Kind.AltersSecret) || !marks().Overlaps(d.Path)
}

// minorRelease matches a number whose fraction is more than zeros, as in "1.10" but not in "1.0".
var minorRelease = regexp.MustCompile(`\d\.\d*[1-9]\d*`)

// mayBeOtherRelease reports whether two texts of equal numbers may be two releases, as "1.1" and "1.10" are.
func mayBeOtherRelease(a, b value.Value) bool {
	releasesIn := func(v value.Value) []string {
		return minorRelease.FindAllString(strings.Join(v.Scalars(), " "), -1)
	}
	return !slices.Equal(releasesIn(a), releasesIn(b))
}

// withoutComputed nulls what no configuration can set. Tags stay: a read-only map such as effective_labels is the only
// place where some providers show a label that was added by hand.
func withoutComputed(schema *value.Schema, state value.Value) value.Value {
	null := func(path value.Path, attribute *tfjson.SchemaAttribute, v value.Value) value.Value {
		if (value.Member{Attribute: attribute}).ReadOnly() && !namesTags(path[len(path)-1].Name) {
			return value.Of(value.Null)
		}
		return v
	}
	return value.VisitAttributes(schema, state, null)
}

// differsOnlyInComputed compares whole lists, since an index may name another element in each state.
func differsOnlyInComputed(path value.Path, settable func() (stored, refreshed value.Value)) bool {
	if index := slices.IndexFunc(path, func(step value.Step) bool { return !step.Named() }); index >= 0 {
		path = path[:index]
	}
	stored, refreshed := settable()
	return sameButForEmptiness(stored.At(path), refreshed.At(path))
}

// refreshedObject is one object before and after the refresh.
type refreshedObject struct {
	resource          *evidence.Resource
	stored, refreshed value.Value
}

// repeatsOtherTags reports whether each entry that changed in a map such as tags_all changed alike in one such as tags.
func (o refreshedObject) repeatsOtherTags(name string) bool {
	if !namesTags(name) {
		return false
	}
	before, after := o.stored.Field(name), o.refreshed.Field(name)
	return slices.ContainsFunc(o.refreshed.Keys(), func(other string) bool {
		differs := func(key string) bool {
			then, now := before.Field(key), after.Field(key)
			return !sameButForEmptiness(then, now) && (!sameButForEmptiness(then, o.stored.Field(other).Field(key)) ||
				!sameButForEmptiness(now, o.refreshed.Field(other).Field(key)))
		}
		keys := value.UnionKeys(before, after)
		return len(other) < len(name) && namesTags(other) && len(keys) > 0 && !slices.ContainsFunc(keys, differs)
	})
}

// ComesBack reports whether a finding of drift is known to return after every apply, so that a baseline may hold it.
// refresh is that of the same object, or the zero Refresh.
func (f Finding) ComesBack(refresh Refresh) bool {
	returns := func(j Result, recurring bool) bool {
		return j.Verdict.Noise() || (j.Verdict == Drift && (recurring || j.Cause == TwoOwners))
	}
	if !f.Action.Compares() {
		// Only an apply shows that the other owner, and not a person, deleted an object.
		return f.Verdict.Noise() || (f.Verdict == Drift && f.Recurring)
	}
	causing := f.Causing()
	return len(causing) > 0 && !slices.ContainsFunc(causing, func(d Difference) bool {
		// An element that somebody added beside another resource's would enter with it.
		return !returns(d.Result, d.recurring) || slices.ContainsFunc(refresh.partlyManaged, d.Path.Overlaps)
	})
}

// Undoing returns the findings of a plan that would undo these refreshes of a refresh-only plan.
func Undoing(run *evidence.Run, refreshes []Refresh) []Finding {
	undone := *run
	undone.Resources = nil
	for _, r := range refreshes {
		if r.Opaque || r.Detail == nil {
			continue
		}
		resource, detail := r.Resource, *r.Detail
		detail.Upgraded, detail.Prior, detail.Planned = r.Detail.Prior, r.Detail.Planned, r.Detail.Prior
		detail.PriorMarks, detail.PlannedMarks = r.Detail.PlannedMarks, r.Detail.PriorMarks
		resource.Action, resource.InState, resource.Detail = evidence.Update, evidence.Yes, &detail
		undone.Resources = append(undone.Resources, &resource)
	}
	return Run(&undone, Options{})
}
