package tracelog

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
)

// joinInterleaved merges the runs that wrote into one log at the same time. Lines carry no process id,
// so the sign is a run that ends more operations than it began while an earlier one never ended.
func joinInterleaved(runs []*Run) []*Run {
	var joined []*Run
	for _, run := range runs {
		for run.completed > run.started {
			open := len(joined) - 1
			for open >= 0 && !joined[open].open() {
				open--
			}
			if open < 0 || joined[open].LogPath != run.LogPath {
				break
			}
			for _, later := range append(slices.Clone(joined[open+1:]), run) {
				joined[open].absorb(later)
			}
			run, joined = joined[open], joined[:open]
		}
		run.Interleaved = run.started > 1
		joined = append(joined, run)
	}
	return joined
}

// absorb adds the lines of a later run to this one.
func (r *Run) absorb(other *Run) {
	for _, object := range other.Objects {
		object.launches += len(r.launches)
	}
	for _, l := range other.launches {
		l.planning = l.planning || r.Walked
		r.launches = append(r.launches, l)
	}
	r.Objects = append(r.Objects, other.Objects...)
	r.Calls = append(r.Calls, other.Calls...)
	r.Errors = append(r.Errors, other.Errors...)
	r.started += other.started
	r.completed += other.completed
	r.Walked = r.Walked || other.Walked
	r.Failed = r.Failed || other.Failed
	r.Empty = r.Empty && other.Empty
	r.Level = max(r.Level, other.Level)
	r.Finished = other.Finished
	r.Position = other.Position
	if r.needs == nil {
		r.needs = other.needs
	}
	maps.Copy(r.needs, other.needs)
	if r.References == nil {
		r.References = other.References
	}
	maps.Copy(r.References, other.References)
	for source, entry := range other.Providers {
		r.Provider(source).Overridden = entry.Overridden
	}
	if r.DumpDir == "" {
		r.DumpDir = other.DumpDir
	}
}

// separateUnits names each object's unit where the state locks that were held at its action leave only one.
func (r *Run) separateUnits() {
	r.Finished = r.completed >= r.started
	r.State = evidence.StateID{}
	r.Text = nil
	r.Objects = slices.DeleteFunc(r.Objects, func(o *Object) bool {
		return o.Action == evidence.Undecided && o.inApplyGraph == evidence.Undecided
	})
	sameAddress := map[evidence.Key][]*Object{}
	for _, object := range slices.Backward(r.Objects) {
		sameAddress[object.Key()] = append(sameAddress[object.Key()], object)
	}
	ambiguous := 0
	for _, objects := range sameAddress {
		// The latest come first, when the fewest units were still running. A unit plans an address once.
		var taken []string
		for _, object := range objects {
			left := slices.DeleteFunc(slices.Clone(object.locks), func(lock string) bool {
				return slices.Contains(taken, lock)
			})
			if len(left) == 1 {
				object.Unit = UnitOf(left[0])
				taken = append(taken, left[0])
			} else if object.Action.Changes() {
				ambiguous++
			}
			// The lines before an action may be of any object with that address.
			object.Upgrading, object.Refreshing, object.Planning, object.Decided = 0, 0, 0, 0
			if len(objects) > 1 {
				object.Resource = evidence.Resource{
					Address: object.Address, Deposed: object.Deposed, Unit: object.Unit, Action: object.Action,
					CreateFirst: object.CreateFirst,
				}
			}
		}
	}
	r.Warn("%d plans wrote into this log at once, and its lines do not say whose they are. "+
		"For a report on each unit, save the output of `terragrunt run --all --log-level trace plan 2>&1` "+
		"instead of setting TF_LOG_PATH.", r.started)
	if ambiguous > 0 {
		r.Warn("The unit is ambiguous for %d of the changes; the others are named after their state files.", ambiguous)
	}
}

// UnitOf names a unit after its state file, or after the file's directory where the file has the default name.
func UnitOf(statePath string) string {
	statePath = path.Clean(strings.ReplaceAll(statePath, `\`, "/"))
	if name := strings.TrimSuffix(path.Base(statePath), ".tfstate"); name != "terraform" {
		return name
	}
	if dir := path.Base(path.Dir(statePath)); dir != "." {
		return dir
	}
	return ""
}
