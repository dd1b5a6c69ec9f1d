package document

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose"
)

// Digest lists, flat, the changes that a reviewer must see: all that destroy, then the rest of what is new.
// A change that is known, or that the base plans too, is listed only if it destroys.
func (o *Outline) Digest() []Entry {
	isNew := func(c *Change) bool { return !c.Known && c.Since != diagnose.SinceBase }
	listed := slices.DeleteFunc(pointers(o.Changes), func(c *Change) bool { return !isNew(c) && !c.Destroys() })
	slices.SortStableFunc(listed, func(a, b *Change) int {
		return cmp.Or(
			trueFirst(a.Destroys(), b.Destroys()),
			trueFirst(isNew(a), isNew(b)),
			trueFirst(a.Verdict != diagnose.KnockOn, b.Verdict != diagnose.KnockOn),
		)
	})
	type lineKey struct {
		entryKey
		verdict diagnose.Verdict
		heading string
		known   bool
	}
	lineKeyOf := func(c *Change) lineKey { return lineKey{entryKeyOf(c), c.Verdict, Heading(c), c.Known} }
	var entries []Entry
	for _, instances := range groups(listed, lineKeyOf) {
		entries = append(entries, Entry{Change: instances[0], More: len(instances) - 1})
	}
	return entries
}
