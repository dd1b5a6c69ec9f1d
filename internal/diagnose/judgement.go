package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/verdict"
)

// Judgement is what a rule says of a path or of a whole change. The zero Judgement says nothing.
type Judgement struct {
	Verdict verdict.Verdict
	Cause   verdict.Cause
	Origin  verdict.Origin
	Stage   verdict.Stage
	// Why gives the evidence. It quotes no value.
	Why string
	// CausedBy holds the nearest changing resources upstream.
	CausedBy []address.Instance

	// recurs is set by a rule for a whole change that rests on its having come back after an apply.
	recurs bool
}

// silent is the answer of a rule that does not apply.
var silent = Judgement{}

func rank(j Judgement) int { return slices.Index(verdict.All, j.Verdict) }

func suspect(stage verdict.Stage, why string) Judgement {
	return Judgement{Verdict: verdict.Suspect, Origin: verdict.Provider, Stage: stage, Why: why}
}

func asked(why string) Judgement {
	return Judgement{Verdict: verdict.Real, Origin: verdict.Config, Why: why}
}

func drift(why string) Judgement {
	return Judgement{Verdict: verdict.Drift, Origin: verdict.Remote, Why: why}
}

func knockOn(upstream []address.Instance, why string) Judgement {
	return Judgement{Verdict: verdict.KnockOn, Origin: verdict.Upstream, Why: why, CausedBy: upstream}
}

func unknown(why string) Judgement { return Judgement{Verdict: verdict.Unknown, Why: why} }

// because names the cause, where it is not that of the rule which speaks.
func (j Judgement) because(cause verdict.Cause) Judgement {
	j.Cause = cause
	return j
}

func (j Judgement) byCore() Judgement {
	j.Origin, j.Stage = verdict.Core, ""
	return j
}

func (j Judgement) recurring() Judgement {
	j.recurs = true
	return j
}
