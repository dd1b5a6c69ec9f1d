package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
)

// Judgement is what a rule says of a path or of a whole change. The zero Judgement says nothing.
type Judgement struct {
	Verdict Verdict
	Cause   Cause
	Origin  Origin
	Stage   Stage
	// Proved is set when the verdict rests on proof: the gate's, a second plan's, or core's own word.
	Proved bool
	// Why gives the evidence. It quotes no value.
	Why string
	// CausedBy holds the nearest changing resources upstream.
	CausedBy []address.Instance

	// recurs is set by a rule for a whole change that rests on its having come back after an apply.
	recurs bool
}

// silent is the answer of a rule that does not apply.
var silent = Judgement{}

func rank(j Judgement) int { return slices.Index(Verdicts, j.Verdict) }

func suspect(stage Stage, why string) Judgement {
	return Judgement{Verdict: Suspect, Origin: ByProvider, Stage: stage, Why: why}
}

func asked(why string) Judgement {
	return Judgement{Verdict: Real, Origin: ByConfig, Why: why}
}

func drift(why string) Judgement {
	return Judgement{Verdict: Drift, Origin: ByRemote, Why: why}
}

func knockOn(upstream []address.Instance, why string) Judgement {
	return Judgement{Verdict: KnockOn, Origin: ByUpstream, Why: why, CausedBy: upstream}
}

func unknown(why string) Judgement { return Judgement{Verdict: Unknown, Why: why} }

// because names the cause, where it is not that of the rule which speaks.
func (j Judgement) because(cause Cause) Judgement {
	j.Cause = cause
	return j
}

func (j Judgement) byCore() Judgement {
	j.Origin, j.Stage = ByCore, ""
	return j
}

func (j Judgement) recurring() Judgement {
	j.recurs = true
	return j
}

func (j Judgement) provedIf(proved bool) Judgement {
	j.Proved = proved
	return j
}
