package parser

import (
	"path"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// This file decides whether an earlier run is the history of a later plan, or a plan to report beside it.

// maxHistory bounds the earlier runs that a plan is compared with.
const maxHistory = 8

// splitEarlier returns the runs before a plan that are its history, and those that the plan does not replace.
// A plan of the same state with a wider -target is both.
func splitEarlier(last *merged, before []*merged) (history, others []*merged) {
	appliedSince := false
	for _, earlier := range slices.Backward(before) {
		if ofAnotherState(earlier, last, appliedSince) {
			earlier.otherState = true
			others = append(others, earlier)
			continue
		}
		appliedSince = appliedSince || earlier.BeganApply
		if !appliedSince && hasChangeOutsideScope(earlier, last) {
			others = append(others, earlier)
		} else if !appliedSince {
			warnOfReplacedPlan(earlier, last)
		}
		// The objects of interleaved plans may be any unit's.
		interleaved := earlier.log.Interleaved || last.log.Interleaved
		wholePlan := earlier.unreadable == nil && earlier.PlanFinished
		if (earlier.log.Applies() || wholePlan) && !interleaved && len(history) < maxHistory {
			history = append(history, earlier)
		}
	}
	slices.Reverse(history)
	slices.Reverse(others)
	return history, others
}

// ofAnotherState reports whether two runs read different states. Only a saved plan and the local backend's log have a
// lineage, so the others are told by their objects. Naming two files in order says that they are of one state, so it
// takes more to part them.
func ofAnotherState(earlier, last *merged, appliedSince bool) bool {
	if earlier.State.Lineage != "" && last.State.Lineage != "" {
		return earlier.State.Lineage != last.State.Lineage
	}
	applied := appliedSince || earlier.BeganApply
	if equal, different := compareIDs(earlier, last); different > equal && !applied {
		return true
	}
	// A targeted plan may have no object in common with another of its own state.
	if !last.Targeted && shareNoObject(earlier, last) {
		return true
	}
	if !inOneFile(earlier, last) {
		return false
	}
	return namesAnotherState(earlier, last) || (!applied && !last.listsAllObjects() &&
		hasUnplannedChange(earlier, last))
}

func inOneFile(a, b *merged) bool { return a.log.File == b.log.File }

// namesAnotherState compares the arguments by which a script selects an environment, as in -var-file=prod.tfvars.
func namesAnotherState(a, b *merged) bool {
	differ := func(x, y string) bool { return x != "" && y != "" && path.Clean(x) != path.Clean(y) }
	filesA, filesB := varFiles(a), varFiles(b)
	otherVarFiles := len(filesA) > 0 && len(filesB) > 0 && !slices.Equal(filesA, filesB)
	return otherVarFiles || differ(a.log.StatePath, b.log.StatePath) || differ(a.log.Chdir, b.log.Chdir)
}

func varFiles(run *merged) []string {
	var files []string
	for _, option := range run.VariableOptions {
		if option.File != "" {
			files = append(files, path.Clean(option.File))
		}
	}
	return files
}

// compareIDs counts the addresses at which both runs show an id.
func compareIDs(earlier, last *merged) (equal, different int) {
	for addr, then := range earlier.inventory() {
		now := last.inventory()[addr]
		// An apply that the input lacks gives a replaced object a new id, and another provider version may reformat
		// one.
		mayBeNew := then.action == evidence.Replace && (!inOneFile(earlier, last) || !now.action.Changes()) &&
			!lacksPlannedValues(then, now)
		switch {
		case then.id == "" || now.id == "":
		case then.id == now.id:
			equal++
		case !mayBeNew && then.providerVersion == now.providerVersion:
			different++
		}
	}
	return equal, different
}

// lacksPlannedValues reports whether an unchanged object has a value other than the one that an earlier plan would have
// given it, and so is not what that plan's apply left.
func lacksPlannedValues(then, now inventoryItem) bool {
	if now.action != evidence.NoOp || then.detail == nil || now.detail == nil {
		return false
	}
	return slices.ContainsFunc(value.Diff(then.detail.Planned, now.detail.Prior), func(d value.Difference) bool {
		return d.Before.Scalar() && d.After.Scalar() && !value.Roughly(d.Before, d.After)
	})
}

// shareNoObject reports whether both runs list all their objects, and have no address in common.
func shareNoObject(earlier, last *merged) bool {
	inFile := inOneFile(earlier, last)
	listsAll := last.listsAllObjects() && (earlier.listsAllObjects() || inFile)
	if !listsAll || len(earlier.inventory()) == 0 || len(last.inventory()) == 0 {
		return false
	}
	hasStoredObject := false
	for addr, then := range earlier.inventory() {
		if _, shared := last.inventory()[addr]; shared {
			return false
		}
		hasStoredObject = hasStoredObject || then.action != evidence.Create
	}
	// Two revisions of a configuration that was never applied may create different things in one state.
	return hasStoredObject || inFile || earlier.log.JSON != nil
}

// listsAllObjects reports whether the run names its unchanged objects too. A printed plan does so in its refresh lines.
func (m *merged) listsAllObjects() bool {
	traced := m.log.Level == framing.Trace && !m.log.StartMissing
	refreshed := m.text != nil && len(m.text.Refreshed) > 0
	return m.PlanFinished && (traced || refreshed || m.HasWholePlan())
}

// hasChangeOutsideScope reports whether the earlier plan changes something that the last was told not to look at.
func hasChangeOutsideScope(earlier, last *merged) bool {
	if last.RefreshOnly && !earlier.RefreshOnly {
		return len(changedAddresses(earlier)) > 0
	}
	sameTargets := len(last.Targets) > 0 && slices.Equal(earlier.Targets, last.Targets)
	return last.Targeted && !sameTargets && hasUnplannedChange(earlier, last)
}

// hasUnplannedChange reports whether the earlier plan changes an object of which the last shows no sign.
func hasUnplannedChange(earlier, last *merged) bool {
	return slices.ContainsFunc(changedAddresses(earlier), func(addr address.Instance) bool {
		_, listed := last.inventory()[addr]
		// A DEBUG log names an unchanged resource only in its graph.
		inGraph := last.log.Level == framing.Debug && !last.Targeted && last.log.ProviderOf(addr) != ""
		return !listed && !inGraph && !slices.ContainsFunc(last.Targets, addr.Within)
	})
}

// changedAddresses leaves out data sources, whose reads follow from other changes.
func changedAddresses(run *merged) []address.Instance {
	var addresses []address.Instance
	for _, object := range run.objects {
		if object.Action.Changes() && !object.Address.Config().IsData() {
			addresses = append(addresses, object.Address)
		}
	}
	return addresses
}

// warnOfReplacedPlan names the changes that leave the report with an earlier plan, unless the state is surely the same.
func warnOfReplacedPlan(earlier, last *merged) {
	equalIDs, _ := compareIDs(earlier, last)
	sameState := equalIDs > 0 || (earlier.State.Lineage != "" && last.State.Lineage != "")
	if sameState || !inOneFile(earlier, last) {
		return
	}
	gone := slices.DeleteFunc(changedAddresses(earlier), func(addr address.Instance) bool {
		return last.inventory()[addr].action.Changes()
	})
	if len(gone) > 0 {
		last.Warn("Run %d changes %s, which the last plan does not. "+
			"Both plan the same addresses, so it counts as history. "+
			"If it is of another state, give it to tftrace alone.", earlier.Position, address.FirstAndCount(gone))
	}
}

// inventory is the managed resource instances that a run names.
type inventory map[address.Instance]inventoryItem

type inventoryItem struct {
	action evidence.Action
	// id is that of the prior state, or "".
	id, providerVersion string
	detail              *evidence.Detail
}

func (m *merged) inventory() inventory {
	if m.cachedInventory != nil {
		return m.cachedInventory
	}
	items := inventory{}
	if m.text != nil {
		for addr, id := range m.text.Refreshed {
			items[addr] = inventoryItem{action: evidence.NoOp, id: id}
		}
	}
	for _, object := range m.objects {
		if object.Action == evidence.Undecided || object.Deposed != "" {
			continue
		}
		item := inventoryItem{object.Action, items[object.Address].id, m.VersionOf(&object.Resource), object.Detail}
		if object.Detail != nil && object.Detail.Prior.ID() != "" {
			item.id = object.Detail.Prior.ID()
		}
		items[object.Address] = item
	}
	for _, change := range m.StateChanges {
		if _, listed := items[change.From]; change.Kind == evidence.Moved && !listed {
			items[change.From] = items[change.Address]
		}
	}
	for addr := range items {
		if addr.Config().IsData() {
			delete(items, addr)
		}
	}
	m.cachedInventory = items
	return items
}
