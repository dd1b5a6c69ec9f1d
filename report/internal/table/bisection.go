package table

import (
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// mostTrialLines bounds what is said of one version. The first bad version's whole plan follows.
const mostTrialLines = 5

var resultStyles = map[evidence.TrialResult]style{
	evidence.TrialClean: green, evidence.TrialChanges: red, evidence.TrialFailed: yellow,
}

func (p *page) bisection(search *document.Bisection) error {
	p.say(margin{}, bold, document.SearchAnswer(search))
	p.gap()
	rows := [][]span{{{bold, "version"}, {bold, "result"}, {bold, "differs"}}}
	for _, trial := range search.Trials {
		version := span{text: trial.Version}
		result := span{resultStyles[trial.Result], string(trial.Result)}
		lines := document.TrialChanges(trial)
		if rest := len(lines) - mostTrialLines; rest > 0 {
			lines = append(lines[:mostTrialLines], "and "+text.Count(rest, "more resource"))
		}
		if len(lines) == 0 {
			lines = []string{document.TrialReason(trial)}
		}
		for _, line := range lines {
			rows = append(rows, []span{version, result, {text: line}})
			version, result = span{}, span{}
		}
	}
	if err := p.grid(rows); err != nil {
		return err
	}
	p.gap()
	for _, note := range document.SearchNotes(search) {
		p.say(margin{}, plain, note)
	}
	p.advise(margin{}, document.PinAdvice(search))
	return nil
}
