package diagnose

import (
	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/value"
)

// Candidate is a provider call that could not be matched to one address, as when two instances have the same prior.
type Candidate struct {
	Call        string
	Differences []Difference
}

// maxShown bounds the candidates that a finding lists.
const maxShown = 10

// byConsensus classifies a change that has several candidate calls. It keeps only what holds for all of them.
func (c change) byConsensus() Finding {
	var agreed Finding
	var listed []Candidate
	for i, candidate := range c.detail.Candidates {
		finding := c.withStates(&candidate.States).byStates()
		if candidate.Call != "" && len(listed) < maxShown {
			listed = append(listed, Candidate{candidate.Call, finding.Causing()})
		}
		if i == 0 {
			agreed = finding
			continue
		}
		agreed.Result = sharedResult(agreed.Result, finding.Result)
		agreed.Differences = sharedDifferences(agreed.Differences, finding.Differences)
		agreed.Otherwise = sharedOtherwise(agreed.Otherwise, finding.Otherwise)
		agreed.Recurring = agreed.Recurring && finding.Recurring
	}
	agreed.Candidates = listed
	return agreed
}

func sharedResult(a, b Result) Result {
	const several = "Several provider calls may be this resource's"
	if bothNoise := a.Verdict.Noise() && b.Verdict.Noise(); a.Verdict != b.Verdict && !bothNoise {
		return unknown(several + ", and they lead to different verdicts.").because(Ambiguous)
	}
	if rank(b) > rank(a) {
		a, b = b, a
	}
	if a.Cause != b.Cause || a.Origin != b.Origin {
		a.Cause, a.Why = Ambiguous, several+". All lead to this verdict, for different reasons."
		a.variant, a.Shared = nil, nil
	}
	if a.Origin != b.Origin {
		a.Origin = ""
	}
	a.Proved = a.Proved && b.Proved
	if a.Stage != b.Stage {
		a.Stage = ""
	}
	return a
}

// sharedDifferences keeps the paths that both calls have, and of their values only those that are equal.
func sharedDifferences(ours, theirs []Difference) []Difference {
	byPath := make(map[string]Difference, len(theirs))
	for _, d := range theirs {
		byPath[d.Path.String()] = d
	}
	var shared []Difference
	for _, d := range ours {
		other, found := byPath[d.Path.String()]
		if !found || other.Causing != d.Causing {
			continue
		}
		d.Stored, d.Prior = value.Shared(d.Stored, other.Stored), value.Shared(d.Prior, other.Prior)
		d.InStateFile = value.Shared(d.InStateFile, other.InStateFile)
		d.Config, d.Planned = value.Shared(d.Config, other.Config), value.Shared(d.Planned, other.Planned)
		d.Unanswered = d.Unanswered || other.Unanswered
		d.Drifted = d.Drifted && other.Drifted
		d.blanked = d.blanked || other.blanked
		if d.Equivalence.Description != other.Equivalence.Description {
			d.Equivalence = alike.Equivalence{}
		}
		if d.Causing && (d.Verdict != other.Verdict || d.Cause != other.Cause) {
			d.Result = unknown("").because(Ambiguous)
		}
		shared = append(shared, d)
	}
	return shared
}
