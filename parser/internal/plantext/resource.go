package plantext

import (
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file turns a block that has ended into a part of the plan.

func (r *Reader) endBlock() {
	ended := r.block
	r.block = nil
	r.escaped = r.escaped || (ended.escaped && ended.fromAPlan())
	switch {
	case ended.kind == outputsBlock:
		r.outputs = ended
	case !ended.fromAPlan():
		r.heading = ended.heading
		r.endHeading()
	case ended.heading == nil && ended.opening == nil:
		r.orphan = ended
	default:
		r.addResource(ended)
	}
}

// latest returns the plan to which what follows a summary belongs.
func (r *Reader) latest() *draft {
	if r.plan == nil && r.finished != nil && r.finished.mayListOutputsBelow() {
		return r.finished
	}
	r.begin()
	return r.plan
}

// addOutputs gives the outputs that were listed last to their plan. Only the line after them tells which that is.
func (r *Reader) addOutputs(alone bool) {
	outputs := r.outputs
	r.outputs = nil
	if outputs == nil || len(outputs.lines) == 0 {
		return
	}
	if alone {
		r.begin()
	}
	plan := r.latest()
	r.spend(outputs.size + outputs.count*lineCost)
	read := parseBody(append(outputs.lines, readLine("}")))
	if read == nil || outputs.tooLong() {
		plan.Skipped++
		return
	}
	before, after := read.detail.Prior, read.detail.Planned
	for _, name := range value.UnionKeys(before, after) {
		r.spend(resourceCost)
		plan.StateChanges = append(plan.StateChanges,
			evidence.OutputChange(name, before.Field(name), after.Field(name)))
	}
}

// title returns the block's heading, or makes one from what the block itself shows.
func (b *block) title(inDrift bool) heading {
	title := heading{address: Unnamed}
	switch {
	case b.heading != nil && b.heading.unlisted == "":
		return *b.heading
	case b.heading != nil:
		title = *b.heading
	case b.opening != nil:
		title.address = b.opening.address
	}
	switch {
	case b.signed() && !b.hasHalfASign():
		title.action = b.opening.action
		title.keepsOld = b.opening.keepsOld
	case b.signed(), slices.ContainsFunc(b.lines, func(l line) bool { return l.forces }):
		title.action = evidence.Replace
	case b.has(added) || b.has(removed) || b.has(updated):
		title.action = evidence.Update
	}
	if inDrift {
		title.state = evidence.Drifted
	}
	return title
}

// hasHalfASign reports whether the copy began within -/+ or +/-. What is only created or destroyed has no line that is
// updated.
func (b *block) hasHalfASign() bool {
	return (b.opening.action == evidence.Create || b.opening.action == evidence.Delete) && b.has(updated)
}

// maxWords bounds what a warning quotes of a heading.
const maxWords = 80

func (r *Reader) addResource(b *block) {
	title := b.title(r.plan != nil && r.plan.inDrift)
	r.spend(resourceCost + len(title.address) + b.size + b.count*lineCost)
	if title.state == evidence.Invoked {
		r.latest().addStateChange(evidence.Invoked, title.address, "")
		return
	}
	resource := &evidence.Resource{
		Address: title.address, Deposed: title.deposed, Action: title.action, Reason: title.reason,
		Imported: title.imported, CreateFirst: b.opening != nil && b.opening.createFirst,
	}
	kinds, tooLarge := b.readValues(resource)
	change := &entry{Resource: resource, effect: title.effect, headed: b.heading != nil}
	isChange := title.action.Changes() && title.state == ""
	r.last = nil

	plan := r.open()
	if isChange && plan.holds(change) {
		return
	}
	// A writer who quotes a resource of the plan above has not planned again.
	if quotes := isChange && !plan.introduced && r.finished != nil && r.finished.holds(change); !quotes {
		r.begin()
	}
	if tooLarge {
		plan.Skipped++
	}
	if title.unlisted != "" {
		plan.problem(unlistedHeading, fmt.Sprintf("%s (%.*q)", title.address, maxWords, title.unlisted))
	}
	switch {
	case title.deferred:
		plan.problem(deferred, string(title.address))
	case title.state == evidence.Drifted:
		plan.addDrift(resource)
	case isChange:
		for _, f := range kinds {
			plan.problem(f, string(title.address))
		}
		plan.inDrift = false
		plan.addChange(change, b.opening)
		r.last = change.Resource
		r.closed = b
	}
	if title.imported || title.state == evidence.Imported {
		plan.addStateChange(evidence.Imported, title.address, "")
	}
	if title.from != "" {
		plan.addStateChange(evidence.Moved, title.address, title.from)
	}
}

// readValues gives the resource its Detail, and returns the problems of its text.
func (b *block) readValues(resource *evidence.Resource) (kinds []problemKind, tooLarge bool) {
	if b.heading == nil && b.opening != nil {
		kinds = append(kinds, noHeading)
	} else if b.heading == nil {
		kinds = append(kinds, noAddress)
	}
	if len(b.lines) == 0 {
		return kinds, false
	}
	if b.tooLong() {
		return kinds, true
	}
	read := parseBody(b.lines)
	if read == nil {
		return kinds, true
	}
	resource.Detail = read.detail
	// With no heading, sign or updated line, the resource may as well be created or destroyed.
	actionUnknown := b.heading == nil && !b.signed() && !b.has(updated)
	read.detail.Fragment = read.fragment || b.opening == nil || actionUnknown
	// The lines that are missing may have marked a secret, which other evidence then shows.
	read.detail.MarksKnown = !read.detail.Fragment && read.elisions == 0
	switch resource.Action {
	case evidence.Create, evidence.Read:
		read.detail.Prior = value.Of(value.Null)
	case evidence.Delete, evidence.Forget:
		read.detail.Planned = value.Of(value.Null)
	}
	// Any other verdict rests on the action alone.
	if !resource.Action.Compares() {
		return kinds, false
	}
	if read.detail.Fragment && resource.Address != Unnamed {
		kinds = append(kinds, cutShort)
	} else if read.elisions > 0 {
		kinds = append(kinds, shortened)
	}
	if read.redacted {
		kinds = append(kinds, redacted)
	}
	return kinds, false
}
