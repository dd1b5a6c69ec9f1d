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
	LookAlike: "a hidden change between `\"\"` and null",
	Advice:    Advice{Text: "There is no provider bug to report.", OrApply: "The next apply stores the marks, and ends it.", NoEdit: true},
	whole: func(c change) Judgement {
		if j := c.gate([]proof{marksProof}, nil); j.Verdict != "" {
			return j
		}
		if len(c.remarked()) == 0 {
			return silent
		}
		return suspect("", "The plan shows only a sensitivity mark that comes or goes.").byCore()
	},
}

var invisibleUpdate = Rule{
	Cause: InvisibleUpdate, Title: "an update with no changed line",
	LookAlike: "a provider that plans `\"\"` for null, which the printed plan hides,",
	Advice:    Advice{Text: "Do not report it to the provider yet: it is most often core's doing.", NoEdit: true},
	whole: func(c change) Judgement {
		if !c.FromPlanText() {
			return silent
		}
		return suspect("", "The printed plan shows no changed line, as when the sensitivity marks of a null value differ.").byCore()
	},
}

// invisible judges an update whose prior and planned states show no difference. Its roots are the paths that the evidence points at.
func (c change) invisible() Finding {
	finding := Finding{Judgement: c.judgeWhole(invisibleRules)}
	paths := c.remarked()
	if finding.Cause == causeOf(alike.Emptiness) {
		for _, name := range c.detail.Hinted {
			paths = append(paths, value.Attr(name))
		}
	}
	for _, path := range paths {
		d := c.difference(path, c.Prior.At(path), c.Planned.At(path), alike.Likeness{})
		d.Root, d.Judgement = true, finding.Judgement
		finding.Differences = append(finding.Differences, d)
	}
	return finding
}

// remarked lists the paths whose mark comes or goes.
func (c change) remarked() []value.Path {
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
