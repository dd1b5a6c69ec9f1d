package report

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/report/internal/document"
)

// jsonCause is one entry of the table.
type jsonCause struct {
	Title   string           `json:"title"`
	Verdict diagnose.Verdict `json:"verdict"`
	Cause   *diagnose.Cause  `json:"cause"`
	// Changes are indexes into the report's changes.
	Changes  []int       `json:"changes"`
	Source   *jsonSource `json:"source"`
	NextStep string      `json:"next_step"`
}

type jsonOtherwise struct {
	Cause    diagnose.Cause   `json:"cause"`
	Origin   *diagnose.Origin `json:"origin"`
	Title    string           `json:"title"`
	NextStep string           `json:"next_step"`
}

func jsonCausesOf(r *document.Report) []jsonCause {
	indexes := make(map[*document.Change]int, len(r.Changes))
	for i := range r.Changes {
		indexes[&r.Changes[i]] = i
	}
	return each(document.OutlineOf(r).Findings, func(f document.Finding) jsonCause {
		cause := jsonCause{Title: f.Title, Verdict: f.Verdict, Cause: orNull(f.Cause), NextStep: nextStep(f.Change)}
		for _, c := range slices.Concat(f.Cases, f.Followers) {
			for _, change := range c.Changes {
				cause.Changes = append(cause.Changes, indexes[change])
			}
		}
		if f.At != nil {
			cause.Source = (*jsonSource)(&f.At.Source)
		} else if len(f.Attributes) > 0 {
			cause.Source = (*jsonSource)(f.Attributes[0].Source)
		}
		return cause
	})
}

func jsonOtherwiseOf(other *document.Explanation) *jsonOtherwise {
	if other == nil {
		return nil
	}
	return &jsonOtherwise{other.Cause, orNull(other.Origin), other.Title, adviceText(other.Next)}
}
