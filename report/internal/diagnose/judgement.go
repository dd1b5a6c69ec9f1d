package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/report/internal/document"
)

// Judgement is what a rule says of a path or of a whole change. The zero Judgement says nothing.
type Judgement struct {
	Verdict document.Verdict
	Cause   document.Cause
	Origin  document.Origin
	Stage   document.Stage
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

func rank(j Judgement) int { return slices.Index(document.Verdicts, j.Verdict) }

func suspect(stage document.Stage, why string) Judgement {
	return Judgement{Verdict: document.Suspect, Origin: document.ByProvider, Stage: stage, Why: why}
}

func asked(why string) Judgement {
	return Judgement{Verdict: document.Real, Origin: document.ByConfig, Why: why}
}

func drift(why string) Judgement {
	return Judgement{Verdict: document.Drift, Origin: document.ByRemote, Why: why}
}

func knockOn(upstream []address.Instance, why string) Judgement {
	return Judgement{Verdict: document.KnockOn, Origin: document.ByUpstream, Why: why, CausedBy: upstream}
}

func unknown(why string) Judgement { return Judgement{Verdict: document.Unknown, Why: why} }

// because names the cause, where it is not that of the rule which speaks.
func (j Judgement) because(cause document.Cause) Judgement {
	j.Cause = cause
	return j
}

func (j Judgement) byCore() Judgement {
	j.Origin, j.Stage = document.ByCore, ""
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
