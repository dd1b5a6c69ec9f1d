package repro

import (
	"context"
	"errors"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file decides whether a specimen still shows the diff.

// judge returns the specimen, mended if need be, and whether it still shows the diff.
type judge func(specimen) (specimen, bool)

var errOtherDiff = errors.New("the provider plans another diff, or none")

// maxTrials bounds the questions to a provider. What is still untried after them stays, and is listed.
const maxTrials = 3000

// judge asks the provider, and the older version too where that must stay clean.
func (j *job) judge(ctx context.Context) judge {
	return func(s specimen) (specimen, bool) {
		j.trials++
		if j.trials > maxTrials || ctx.Err() != nil {
			return s, false
		}
		s, _, err := j.try(ctx, s, j.shapeOf)
		j.options.Logger.Debug("asked the provider", "trial", j.trials, "same", err == nil)
		return s, err == nil && (!j.olderIsClean || j.isCleanInOlder(ctx, s))
	}
}

func (j *job) shapeOf(d diff) shape { return d.shape(j.schema) }

// try plans a specimen. Where that has roots beyond those wanted, it tries once more with a settled state.
func (j *job) try(ctx context.Context, s specimen, shapeOf func(diff) shape) (specimen, diff, error) {
	for range 2 {
		d, err := j.current.plan(ctx, j.settings, s)
		if err != nil {
			return s, d, err
		}
		if d.action == evidence.NoOp && s.marks.exists() {
			d.action = evidence.Update
		}
		got := shapeOf(d)
		if got.equal(j.wanted) {
			return s, d, nil
		}
		var changed bool
		if s.state, changed = j.settle(s.state, d); !changed {
			break
		}
	}
	return s, diff{}, errOtherDiff
}

// settle puts what the provider plans into the state, for each attribute that is no root of the wanted diff.
// So a value follows what it is made from: a hash its input, tags_all the tags, a region the dummy provider block.
func (j *job) settle(state value.Value, d diff) (settled value.Value, changed bool) {
	planned := d.inPlace.Or(d.planned)
	for i, name := range planned.Keys {
		_, isRoot := j.wanted.roots[name]
		if v := planned.Items[i]; !isRoot && !v.Contains(value.Unknown) && !value.Equal(v, d.prior.Field(name)) {
			state = state.SetField(name, v)
			changed = true
		}
	}
	return state, changed
}

func (j *job) isCleanInOlder(ctx context.Context, s specimen) bool {
	d, err := j.older.plan(ctx, j.settings, s)
	return err == nil && d.action == evidence.NoOp
}

// asManyAsPossible offers the items to accept: all at once, and each half of a group that it refuses.
// Most are harmless, so this takes far fewer trials than one for each.
func asManyAsPossible[Item any](items []Item, accept func([]Item) bool) {
	if len(items) == 0 || accept(slices.Clip(items)) || len(items) == 1 {
		return
	}
	asManyAsPossible(items[:len(items)/2], accept)
	asManyAsPossible(items[len(items)/2:], accept)
}
