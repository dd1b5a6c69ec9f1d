package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/value"
)

// The causes of an update whose states show no difference.
const (
	SensitivityOnly Cause = "sensitivity-only"
	InvisibleUpdate Cause = "invisible-update"
)

var sensitivityOnly = Rule{
	Cause: SensitivityOnly, Title: "only the sensitivity marks differ",
	FalsePositive: "a hidden change between `\"\"` and null",
	Advice: Advice{
		Text: "There is no provider bug to report.", OrApply: "The next apply stores the marks, and ends it.",
		NoEdit: true,
	},
	Remedy: Remedy{ApplyOnce: true},
	matchChange: func(c change) Result {
		if j := c.gate([]proof{marksProof}, nil); j.Verdict != "" {
			return j
		}
		if len(c.changedMarks()) == 0 {
			return noMatch
		}
		return suspect("", "The plan shows only a sensitivity mark that comes or goes.").byCore()
	},
}

var invisibleUpdate = Rule{
	Cause: InvisibleUpdate, Title: "an update with no changed line",
	FalsePositive: "a provider that plans `\"\"` for null, which the printed plan hides,",
	Advice:        Advice{Text: "Do not report it to the provider yet: it is most often core's doing.", NoEdit: true},
	matchChange: func(c change) Result {
		if !c.FromPlanText() {
			return noMatch
		}
		return suspect("", "The printed plan shows no changed line, "+
			"as when the sensitivity marks of a null value differ.").byCore()
	},
}

// invisible classifies an update whose prior and planned states show no difference. Its causing attributes are the
// paths that the evidence points at.
func (c change) invisible() Finding {
	finding := Finding{Result: c.classifyChange(invisibleRules)}
	paths := c.changedMarks()
	if finding.Cause == causeOf(alike.Emptiness) {
		for _, name := range c.detail.LoggedChanges {
			paths = append(paths, value.Attr(name))
		}
	}
	for _, path := range paths {
		d := c.difference(path, c.Prior.At(path), c.Planned.At(path), alike.Equivalence{})
		d.Causing, d.Result = true, finding.Result
		finding.Differences = append(finding.Differences, d)
	}
	return finding
}

// changedMarks lists the paths whose mark comes or goes.
func (c change) changedMarks() []value.Path {
	return slices.Concat(c.marksRemoved(), marksOnlyIn(c.detail.PlannedMarks, c.detail.PriorMarks, c.Prior))
}

func (c change) marksRemoved() []value.Path {
	return marksOnlyIn(c.detail.PriorMarks, c.detail.PlannedMarks, c.Planned)
}

// marksOnlyIn lists the marks that the other side lacks, where that side still has the value.
func marksOnlyIn(marks, others []value.Path, other value.Value) []value.Path {
	known := map[string]bool{}
	for _, path := range others {
		known[path.String()] = true
	}
	return slices.DeleteFunc(slices.Clone(marks), func(path value.Path) bool {
		return known[path.String()] || other.At(path).Kind == value.Missing
	})
}
