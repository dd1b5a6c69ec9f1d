package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/value"
)

// Result is a rule's answer for one attribute or for a whole change. The zero Result is no match.
type Result struct {
	Verdict Verdict
	Cause   Cause
	Origin  Origin
	Stage   Stage
	// Proved is set when the gate, a second plan or a line of core's log proves the verdict.
	Proved bool
	// Why gives the evidence. It quotes no value.
	Why string
	// CausedBy holds the nearest dependencies that change.
	CausedBy []address.Instance
	// Shared is set where the cause lies outside the resource's own attribute, so that other changes may have it too.
	Shared *SharedCause
	// Sibling is the argument of the same block under which the provider returns the value.
	Sibling string
	// Reordered is the planned list of blocks that trade values, in the order of the prior.
	Reordered *value.Replacement

	// variant replaces the words and the remedy of the cause's rule.
	variant *variant
	// recurs is set by a rule for a whole change that rests on its having come back after an apply.
	recurs bool
}

// SharedCause is one cause behind several changes: an expression, a provider block, or two owners of one object.
type SharedCause struct {
	// Key is equal for the changes of one run that have the cause, whatever their attributes and providers. It is
	// not for printing.
	Key string
	// At is where the cause is written, if that is known and is not where the attribute is.
	At config.Source
	// Function is the function that is called there, such as "timestamp".
	Function string
	// Others are the other owners, which may have no change. They fill {others} in Why and in the advice.
	Others []address.Instance
}

// noMatch is the answer of a rule that does not apply.
var noMatch = Result{}

func rank(j Result) int { return slices.Index(Verdicts, j.Verdict) }

func suspect(stage Stage, why string) Result {
	return Result{Verdict: Suspect, Origin: ByProvider, Stage: stage, Why: why}
}

func realChange(why string) Result {
	return Result{Verdict: Real, Origin: ByConfig, Why: why}
}

func drift(why string) Result {
	return Result{Verdict: Drift, Origin: ByRemote, Why: why}
}

func knockOn(dependencies []address.Instance, why string) Result {
	return Result{Verdict: KnockOn, Origin: ByDependency, Why: why, CausedBy: dependencies}
}

func unknown(why string) Result { return Result{Verdict: Unknown, Why: why} }

// because sets a cause other than that of the rule which matched.
func (j Result) because(cause Cause) Result {
	j.Cause = cause
	return j
}

// as words a result otherwise than its rule does.
func (j Result) as(v *variant) Result {
	j.variant = v
	return j
}

func (j Result) byCore() Result {
	j.Origin, j.Stage = ByCore, ""
	return j
}

func (j Result) recurring() Result {
	j.recurs = true
	return j
}

func (j Result) provedIf(proved bool) Result {
	j.Proved = proved
	return j
}
