package table

import (
	"slices"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// mostMismatches is how many paths of one rejected object are listed without --verbose.
const mostMismatches = 8

// rejections adds an entry for each error in which core blames a provider.
func (p *page) rejections(o *document.Outline) {
	for _, same := range o.RejectionsByFix() {
		lead := same[0]
		p.gap()
		p.say(margin{}, red, lead.Summary())
		p.say(indent(inset), plain, document.ProviderLabel(o.ProviderOfRejection(lead)))
		shown := p.limited(len(same), mostCases)
		for _, r := range same[:shown] {
			p.rejection(r)
		}
		p.more(len(same)-shown, "object")
		p.wrap(margin{indent(inset).first, indent(inset + 2).rest}, min(p.Width, proseWidth),
			span{bold, "Fix: "}, span{text: lead.Fix})
	}
	if slices.ContainsFunc(o.Rejections, document.Rejection.IsBug) {
		p.gap()
		p.say(margin{}, plain, "That is a bug in the provider. To report it, add `--format markdown`.")
	}
}

func (p *page) limited(count, most int) int {
	if p.Verbose {
		return count
	}
	return min(count, most)
}

func (p *page) rejection(r document.Rejection) {
	p.wrap(indent(inset), p.Width, span{text: r.Name()})
	p.say(indent(inset+2), faint, r.Remark())
	shown := p.limited(len(r.Mismatches), mostMismatches)
	for _, m := range r.Mismatches[:shown] {
		values := span{text: text.Join("  ", m.Path.String(), m.Transition(p.Width/3))}
		p.detailed(indent(inset+2), []span{values}, m.Description)
	}
	p.more(len(r.Mismatches)-shown, "attribute")
}
