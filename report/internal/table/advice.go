package table

import (
	"regexp"
	"strings"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// advise adds a sentence, and below it what there is to copy.
func (p *page) advise(m margin, advice document.Advice) {
	p.say(m, plain, advice.Text)
	p.copyable(m.width()+2, advice)
}

// copyable keeps shell and HCL in blocks of their own.
func (p *page) copyable(left int, advice document.Advice) {
	p.command(left, advice.Command)
	if advice.Command != "" && advice.HCL != "" {
		p.gap()
	}
	p.block(left, advice.HCL)
	p.link(left, advice.Links.Releases)
	p.link(left, advice.Links.Issues)
}

// link never breaks a URL, which would then not open. One that is too wide loses its query, or else is left out.
func (p *page) link(left int, url string) {
	withoutQuery, _, _ := strings.Cut(url, "?")
	for _, form := range []string{url, withoutQuery} {
		if left+text.Width(form) <= p.Width {
			p.block(left, form)
			return
		}
	}
}

var shellWord = regexp.MustCompile(`(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\S)+`)

// withScriptBroken breaks the script of `sh -c '…'` between its steps, since it is one word to the outer shell.
func withScriptBroken(command string, room int) string {
	if !strings.Contains(command, " sh -c '") {
		return command
	}
	var lines []string
	for step := range strings.SplitAfterSeq(command, " && ") {
		if last := len(lines) - 1; last >= 0 && text.Width(lines[last]+step) <= room {
			lines[last] += step
		} else {
			lines = append(lines, step)
		}
	}
	return strings.Join(lines, "\n")
}

// command breaks a long line as a shell allows, so that it can still be pasted. Each step then starts a line.
func (p *page) command(left int, command string) {
	const continued = ` \`
	for _, whole := range text.Lines(withScriptBroken(command, p.Width-left)) {
		line := text.Pad("", left)
		words := shellWord.FindAllString(whole, -1)
		for i, word := range words {
			room := p.Width
			if i < len(words)-1 {
				room -= len(continued)
			}
			switch {
			case i == 0:
				line += word
			case words[i-1] == "&&" && left+text.Width(whole) > p.Width:
				p.line(span{cyan, line})
				line = text.Pad("", left) + word
			case text.Width(line+" "+word) <= room:
				line += " " + word
			default:
				p.line(span{cyan, line + continued})
				line = text.Pad("", left+2) + word
			}
		}
		if len(words) > 0 {
			p.line(span{cyan, line})
		}
	}
}

// block adds HCL. Its lines are never broken, since that would spoil it.
func (p *page) block(left int, hcl string) {
	if strings.TrimSpace(hcl) == "" {
		return
	}
	for _, line := range text.Lines(hcl) {
		p.line(indent(left).first, span{cyan, line})
	}
}

func (p *page) recipes(recipes []document.Advice) {
	for _, recipe := range recipes {
		p.gap()
		p.advise(margin{}, recipe)
	}
}
