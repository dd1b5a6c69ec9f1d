package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// InputSources finds every changing resource that a knock-on change may take an unknown value from.
// A finding's CausedBy has only the likeliest: of "${a.id}-${b.id}" it names a alone, if b is new.
type InputSources struct{ plan *plan }

// NewInputSources indexes the references of a run.
func NewInputSources(run *evidence.Run) InputSources {
	return InputSources{&plan{Run: run, graph: newGraph(run)}}
}

// Of returns the sources of a finding. It reports false where the evidence may lack some of its references.
func (s InputSources) Of(f Finding) ([]address.Instance, bool) {
	c := s.plan.changeOf(f.Resource)
	var blocks []address.Config
	if f.Action == evidence.Read {
		blocks = slices.Clone(c.sourcesOf(nil))
	}
	for _, d := range f.Causing() {
		if d.Planned.Contains(value.Unknown) && c.detail.Directory != nil {
			// The files beside a log may have been edited since, so they rule no source out.
			blocks = append(blocks, c.sourcesOf(nil)...)
		} else if d.Planned.Contains(value.Unknown) {
			blocks = append(blocks, c.sourcesOf(&d)...)
		}
	}
	slices.Sort(blocks)
	sources := f.Dependencies()
	for _, block := range slices.Compact(blocks) {
		instances := c.changing[block]
		sameKeys := c.byKeys[keyedName(block, f.Address)]
		if sameKeys != nil && slices.Contains(f.CausedBy, sameKeys.Address) {
			continue
		}
		for _, source := range instances {
			// Any pending change defers a read, whether or not it has an unknown value.
			mayFeed := f.Reason == evidence.Pending || !c.plannedChangesOf(source).allKnown
			if mayFeed && source.Unit == f.Unit && inSameModuleInstance(source.Address, f.Address) {
				sources = append(sources, source.Address)
			}
		}
	}
	return sources, len(blocks) == 0 || c.dependenciesAreKnown()
}
