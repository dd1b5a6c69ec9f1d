package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/verdict"
)

// invisible judges an update whose prior and planned states show no difference. Core plans one only when
// the sensitivity marks differ; the plan text also hides "" against null.
func (c change) invisible() Finding {
	remarked := slices.Concat(marksOnlyIn(c.detail.PriorMarks, c.detail.PlannedMarks, c.Planned), marksOnlyIn(c.detail.PlannedMarks, c.detail.PriorMarks, c.Prior))
	exact := !c.Rendered && !c.Patched && !c.Planned.Contains(value.Unknown) && !c.Planned.Contains(value.Absent) && !c.Prior.Contains(value.Absent)
	var j Judgement
	switch {
	// The plan JSON drops a dynamic value's type, so there the marks must be seen to differ.
	case exact && (len(remarked) > 0 || !c.Has(evidence.PlanJSON)):
		j = byCore(spurious(SensitivityOnly, "", "The prior and the planned state are exactly equal. Core plans an update for equal states only when a sensitivity mark comes or goes."))
	case len(remarked) > 0:
		j = byCore(suspect(SensitivityOnly, "", "The printed plan shows only a sensitivity mark that comes or goes, but it would also hide `\"\"` against null."))
	case c.Rendered && len(c.detail.Hinted) > 0:
		j = suspect(causeOf(compare.Emptiness), verdict.Plan, "The provider logs a change that the printed plan does not show, as it does not show `\"\"` against null.")
		for _, name := range c.detail.Hinted {
			remarked = append(remarked, value.Attr(name))
		}
	case c.Rendered:
		j = byCore(suspect(InvisibleUpdate, "", "The printed plan shows no changed line. Either the sensitivity marks of a null value differ, which is core's doing, or it hides `\"\"` against null, which is the provider's."))
	default:
		j = unknown(Unexplained, "The values and marks in the evidence are equal, so the difference is one that it does not hold, such as a dynamic value's type.")
	}
	finding := Finding{Judgement: j}
	for _, path := range remarked {
		d := c.difference(path, c.Prior.At(path), c.Planned.At(path), compare.Likeness{})
		d.Root, d.Judgement = true, j
		finding.Differences = append(finding.Differences, d)
	}
	return finding
}

// marksOnlyIn lists the marks that the other side lacks, where that side still has the value.
func marksOnlyIn(marks, others []value.Path, other value.Value) []value.Path {
	known := map[string]bool{}
	for _, path := range others {
		known[path.String()] = true
	}
	return slices.DeleteFunc(slices.Clone(marks), func(path value.Path) bool { return known[path.String()] || other.At(path).Kind == value.Missing })
}
