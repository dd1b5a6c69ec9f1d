package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/value"
)

// maxShown bounds the candidates that a finding lists.
const maxShown = 10

// byConsensus judges a change whose call is one of several. Only what holds for all of them holds for it.
func (c change) byConsensus() Finding {
	var agreed Finding
	var listed []Candidate
	for i, candidate := range c.detail.Candidates {
		c.States = candidate.States
		finding := c.byStates()
		if roots := slices.DeleteFunc(slices.Clone(finding.Differences), func(d Difference) bool { return !d.Root }); candidate.Call != "" && len(listed) < maxShown {
			listed = append(listed, Candidate{candidate.Call, roots})
		}
		if i == 0 {
			agreed = finding
		} else {
			agreed = agree(agreed, finding)
		}
	}
	agreed.Candidates = listed
	return agreed
}

func agree(a, b Finding) Finding {
	switch {
	case a.Verdict != b.Verdict && (!a.Verdict.Noise() || !b.Verdict.Noise()):
		a.Judgement = unknown(Ambiguous, "Several provider calls may be this resource's, and they lead to different verdicts.")
	case a.Cause != b.Cause || a.Origin != b.Origin:
		if a.Cause, a.Why = Ambiguous, "Several provider calls may be this resource's. All lead to this verdict, for different reasons."; a.Origin != b.Origin {
			a.Origin = ""
		}
		fallthrough
	default:
		if rank(b.Judgement) > rank(a.Judgement) {
			a.Verdict = b.Verdict
		}
		if a.Stage != b.Stage {
			a.Stage = ""
		}
	}
	a.Recurring = a.Recurring && b.Recurring
	var shared []Difference
	for _, d := range a.Differences {
		at := slices.IndexFunc(b.Differences, func(other Difference) bool { return other.Root == d.Root && other.Path.Same(d.Path) })
		if at < 0 {
			continue
		}
		other := b.Differences[at]
		d.Stored, d.Prior = value.Shared(d.Stored, other.Stored), value.Shared(d.Prior, other.Prior)
		d.Config, d.Planned = value.Shared(d.Config, other.Config), value.Shared(d.Planned, other.Planned)
		d.Unanswered = d.Unanswered || other.Unanswered
		if d.Likeness.Description != other.Likeness.Description {
			d.Likeness = compare.Likeness{}
		}
		if d.Root && (d.Verdict != other.Verdict || d.Cause != other.Cause) {
			d.Judgement = unknown(Ambiguous, "")
		}
		shared = append(shared, d)
	}
	a.Differences = shared
	return a
}
