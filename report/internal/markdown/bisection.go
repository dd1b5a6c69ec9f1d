package markdown

import (
	"strings"

	"github.com/tftrace/tftrace/report/internal/document"
)

func (p *page) bisection(level int, search *document.Bisection) {
	p.heading(level, "Versions tried")
	trials, sayRest := first(p, search.Trials, "more version")
	var rows [][]inline
	for _, trial := range trials {
		result := p.words(string(trial.Result))
		if trial.Version == search.FirstBad {
			result = strong(result + ", first bad")
		}
		rows = append(rows, []inline{
			p.words(trial.Version), result,
			p.name(strings.Join(document.TrialChanges(trial), "; ")), p.name(document.TrialReason(trial)),
		})
	}
	p.table([]inline{"Version", "Result", "Differs", "Error"}, rows)
	sayRest()
	p.sentences(document.SearchNotes(search), "more note")
	p.advise(document.PinAdvice(search))
}
