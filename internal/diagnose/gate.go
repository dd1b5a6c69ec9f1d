package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
)

// This file is the proof gate: the only code that can call a change spurious.

// proof is one way to show that nobody changed anything meaningful. All of its conditions must be known to hold.
type proof struct {
	conditions []condition
	// claim gives the cause, origin and stage. Only gate sets the verdict.
	claim func(change, *Difference) Result
}

// condition is one thing that a proof rests on.
type condition struct {
	name  string
	holds func(change, *Difference) evidence.Tristate
	// doubt is what the report says when the condition is Unknown, which makes the verdict suspect. If doubt is empty,
	// Unknown rules the proof out, as No does.
	doubt string
}

var attributeProofs = []proof{emptinessProof, applyProof, versionProof}

// gate returns spurious for the first proof whose conditions all hold. Otherwise it returns suspect for the first proof
// with no condition that fails, and names the one that is unknown.
func (c change) gate(proofs []proof, d *Difference) Result {
	nearest := noMatch
	for _, p := range proofs {
		doubt, refuted := p.check(c, d)
		switch {
		case refuted:
		case doubt == "":
			j := p.claim(c, d)
			j.Verdict, j.Proved = Spurious, true
			return j
		case nearest.Verdict == "":
			nearest = p.claim(c, d)
			nearest.Verdict, nearest.Why = Suspect, nearest.Why+" That is no proof, since "+doubt+"."
		}
	}
	return nearest
}

// check returns the doubt of the first condition that is unknown, and whether any condition fails.
func (p proof) check(c change, d *Difference) (doubt string, refuted bool) {
	for _, needed := range p.conditions {
		switch holds := needed.holds(c, d); {
		case holds == evidence.Yes:
		case holds == evidence.No || needed.doubt == "":
			return "", true
		case doubt == "":
			doubt = needed.doubt
		}
	}
	return doubt, false
}

// yesIf returns Yes, or else Unknown.
func yesIf(known bool) evidence.Tristate {
	if known {
		return evidence.Yes
	}
	return evidence.Unknown
}

// undamagedStates are conditions of every proof.
var undamagedStates = []condition{
	{
		name:  "the call is undamaged",
		doubt: "a dump file of the call is lost",
		holds: func(c change, _ *Difference) evidence.Tristate { return yesIf(c.Fidelity != evidence.Inferred) },
	},
	{
		name:  "nothing disputes the plan JSON",
		doubt: "the plan JSON may be of another plan than the log",
		holds: func(c change, _ *Difference) evidence.Tristate { return yesIf(c.Fidelity != evidence.Mismatched) },
	},
	{
		name:  "the reader of the states says how exact they are",
		doubt: "the states were not read from the plan itself",
		holds: func(c change, _ *Difference) evidence.Tristate { return yesIf(c.Fidelity != evidence.Unverified) },
	},
}

// wholeDifference are conditions of every proof about a causing attribute: no other difference may have gone unseen.
var wholeDifference = append([]condition{
	{
		name:  "the states are not the printed plan's",
		doubt: "the printed plan may hide other differences",
		holds: func(c change, _ *Difference) evidence.Tristate { return yesIf(!c.FromPlanText()) },
	},
	{
		name:  "the other differences only follow",
		doubt: "other attributes differ too, and nothing shows that they only follow",
		holds: func(c change, _ *Difference) evidence.Tristate { return yesIf(!c.followersGuessed) },
	},
	{
		name:  "no write-only argument forces the replacement",
		doubt: "a write-only argument, whose value no plan holds, forces the replacement",
		holds: func(c change, _ *Difference) evidence.Tristate {
			return c.once("forced in sight", nil, func() evidence.Tristate {
				return yesIf(!slices.ContainsFunc(c.detail.ReplacePaths, c.mayBeWriteOnly))
			})
		},
	},
	{
		name:  "with --base, the base revision's configuration plans it too",
		holds: func(_ change, d *Difference) evidence.Tristate { return evidence.TristateOf(!d.cameWithEdit) },
	},
}, undamagedStates...)

var noEarlierEdit = condition{
	name:  "no earlier run has another Config",
	doubt: "the configuration of the earlier run may have differed here",
	holds: func(c change, d *Difference) evidence.Tristate {
		if !c.referenceRun().config.Present() || !c.Config.Present() {
			return evidence.Yes
		}
		return c.sameConfigAs(c.referenceRun(), d)
	},
}
