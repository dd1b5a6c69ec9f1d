package repro

import (
	"context"
	"errors"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file decides whether a test case still shows the diff.

// diffCheck returns the test case, repaired if need be, and whether it still shows the diff.
type diffCheck func(testCase) (testCase, bool)

var errOtherDiff = errors.New("the provider plans another diff, or none")

// maxTrials bounds the questions to a provider, in shrinking and again in anonymising.
const maxTrials = 3000

// diffCheck asks the provider, and the older version too where that must stay clean.
func (j *job) diffCheck(ctx context.Context) diffCheck {
	return func(s testCase) (testCase, bool) {
		j.trials++
		if j.trials > j.maxTrials || ctx.Err() != nil {
			return s, false
		}
		s, _, err := j.try(ctx, s, j.signatureOf)
		j.options.Logger.Debug("asked the provider", "trial", j.trials, "same", err == nil)
		return s, err == nil && (!j.olderIsClean || j.isCleanInOlder(ctx, s))
	}
}

func (j *job) signatureOf(d diff) signature { return d.signature(j.schema) }

// try plans a test case. Where that has causing attributes beyond those wanted, it tries once more with a synced state.
func (j *job) try(ctx context.Context, s testCase, signatureOf func(diff) signature) (testCase, diff, error) {
	for range 2 {
		d, err := j.current.plan(ctx, j.settings, s)
		if err != nil {
			return s, d, err
		}
		if d.action == evidence.NoOp && s.marks.exists() {
			d.action = evidence.Update
		}
		got := signatureOf(d)
		if got.equal(j.wanted) {
			return s, d, nil
		}
		var changed bool
		if s.state, changed = j.syncState(s.state, d); !changed {
			break
		}
	}
	return s, diff{}, errOtherDiff
}

// syncState puts what the provider plans into the state, for each attribute that does not cause the wanted diff.
// So a value follows what it is made from: a hash its input, tags_all the tags, a region the dummy provider block.
func (j *job) syncState(state value.Value, d diff) (synced value.Value, changed bool) {
	planned := d.inPlace.Or(d.planned)
	for i, name := range planned.Keys() {
		_, isCausing := j.wanted.causing[name]
		if v := planned.Items()[i]; !isCausing && !v.Contains(value.Unknown) && !value.Equal(v, d.prior.Field(name)) {
			state = state.SetField(name, v)
			changed = true
		}
	}
	return state, changed
}

func (j *job) isCleanInOlder(ctx context.Context, s testCase) bool {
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
