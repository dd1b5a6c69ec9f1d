package experiment

import (
	"cmp"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
)

// rewritten finds the edits that leave two plans alike: behind a value that is unknown, in a provisioner, or in the
// settings that say where an object is created. The control is nil if none was planned.
func (b *basePlanner) rewritten(base, control, head *evidence.Run) map[evidence.Key]bool {
	found := map[evidence.Key]bool{}
	inBase, inControl := byKey(base), map[evidence.Key]*evidence.Resource{}
	if control != nil {
		inControl = byKey(control)
	}
	baseTree, headTree := config.Open(b.mirror.Dir, base, b.folder.Env), config.Open(b.mirror.original, head, b.folder.Env)
	for _, now := range head.Resources {
		then := inBase[now.Key()]
		if then == nil || !now.Action.Changes() {
			continue
		}
		// Both are read for the work tree's unknowns, of which an upgrade may bring more.
		before, hasBefore := baseTree.Resource(now.Address).Unseen(now)
		after, hasAfter := headTree.Resource(now.Address).Unseen(now)
		isReworded := hasBefore && hasAfter && before != after
		if isReworded || createdElsewhere(then, cmp.Or(inControl[now.Key()], now)) {
			found[now.Key()] = true
		}
	}
	return found
}

// createdElsewhere asks only of a new object. One that exists has been read, so its values show where it is.
func createdElsewhere(then, now *evidence.Resource) bool {
	if now.Action != evidence.Create || then.Detail == nil || now.Detail == nil {
		return false
	}
	return then.Detail.Settings != "" && now.Detail.Settings != "" && then.Detail.Settings != now.Detail.Settings
}
