package diagnose

// This file holds the verdicts, origins and stages, as the JSON report names them.

// Verdict says whether a change means anything.
type Verdict string

// The verdicts.
const (
	Spurious Verdict = "spurious"
	Suspect  Verdict = "suspect"
	KnockOn  Verdict = "knock-on"
	Unknown  Verdict = "unknown"
	Drift    Verdict = "drift"
	Real     Verdict = "real"
)

// Verdicts lists the verdicts from the most harmless to the least. A resource takes the last that one of its causing
// attributes has.
var Verdicts = []Verdict{Spurious, Suspect, KnockOn, Unknown, Drift, Real}

// Noise reports whether the change is spurious or looks so.
func (v Verdict) Noise() bool { return v == Spurious || v == Suspect }

// Origin says whose doing a change is. It is empty where the evidence cannot say.
type Origin string

// The origins.
const (
	ByProvider   Origin = "provider"
	ByCore       Origin = "core"
	ByConfig     Origin = "config"
	ByRemote     Origin = "remote"
	ByDependency Origin = "upstream"
)

// Stage is the first provider call that made a value differ. It is empty where the evidence cannot say.
type Stage string

// The stages.
const (
	AtUpgrade Stage = "upgrade"
	AtRead    Stage = "read"
	AtPlan    Stage = "plan"
	AtApply   Stage = "apply"
)

// Since says what a change came with. It is empty without a base revision.
type Since string

// What a change can come with.
const (
	SinceEdit    Since = "edit"
	SinceUpgrade Since = "upgrade"
	SinceBase    Since = "base"
)

// Cause names the rule behind a verdict. docs/causes.md lists them.
type Cause string
