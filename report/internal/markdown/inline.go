package markdown

import (
	"regexp"
	"strings"

	"github.com/tftrace/tftrace/internal/text"
)

// inline is Markdown for part of a line: our own words, or other text made inert by code or prose.
type inline string

// code puts text in a code span, within which neither Markdown nor GitHub finds anything.
func code(raw string) inline {
	content := text.Escape(raw)
	if strings.TrimSpace(content) == "" {
		return inline(content)
	}
	ticks := backticksAround(content, 1)
	if strings.Trim(content, "` ") != content {
		content = " " + content + " "
	}
	return inline(ticks + content + ticks)
}

// backticksAround returns a run of backticks that the content cannot close.
func backticksAround(content string, least int) string {
	run := 0
	for _, r := range content {
		run++
		if r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

var (
	// live matches what Markdown or GitHub could take for markup, a mention, a link, an issue or an emoji.
	live = regexp.MustCompile(`(?i)[^\pL\pN\pM .,;:!?()'"/%=+→…›-]|://|www\.|:[\w+-]+:|\bgh-\d|\b(?:mailto|xmpp):`)
	// opensBlock matches the start of a list, or a line that would underline the one above.
	opensBlock = regexp.MustCompile(`^(?:[-+=]|\d+[.)](?: |$))`)
	word       = regexp.MustCompile(`[^ ]+| +`)
)

// prose keeps a sentence's inline code, and puts every live word in code as well.
// A backslash would not do: GitHub finds mentions and links after it has rendered the Markdown.
func prose(sentence string) inline {
	var done inline
	// Two code spans that touched would run their backticks together, so code waits for what follows it.
	var pending string
	write := func(words string) {
		done += code(pending) + inline(words)
		pending = ""
	}
	parts := strings.Split(strings.TrimSpace(text.Escape(sentence)), "`")
	for i, part := range parts {
		afterOpeningTick := i%2 == 1
		switch {
		case afterOpeningTick && i < len(parts)-1:
			pending += part
			continue
		case afterOpeningTick:
			// Nothing closes it, so it is text.
			part = "`" + part
		}
		for _, token := range word.FindAllString(part, -1) {
			// An empty code span could join two harmless halves into a live word.
			endsInWord := pending == "" && done != "" && !strings.HasSuffix(string(done), " ")
			if endsInWord && token[0] != ' ' {
				write(" ")
			}
			if bare := strings.TrimRight(token, ".,;:"); live.MatchString(token) {
				pending += bare
				if bare != token {
					write(token[len(bare):])
				}
			} else {
				write(token)
			}
		}
	}
	write("")
	return asParagraph(inline(strings.TrimSpace(string(done))))
}

// asParagraph escapes a start that would open a list.
func asParagraph(line inline) inline {
	opening := opensBlock.FindString(string(line))
	if opening == "" {
		return line
	}
	at := strings.IndexAny(opening, "-+=.)")
	return line[:at] + `\` + line[at:]
}

func joined(separator inline, parts ...inline) inline {
	var whole strings.Builder
	for _, part := range parts {
		if whole.Len() > 0 && part != "" {
			whole.WriteString(string(separator))
		}
		whole.WriteString(string(part))
	}
	return inline(whole.String())
}

func strong(content inline) inline {
	if content == "" {
		return ""
	}
	return "**" + content + "**"
}
