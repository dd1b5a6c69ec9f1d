package redact

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
)

// This file redacts secrets within names, and within tftrace's own sentences.

// Known redacts the secrets that the policy has learned, and leaves the rest of a text as it is.
func (p *Policy) Known(text string) string { return redactSpans(text, p.knownIn(text)) }

// knownIn finds the known secrets in a name or a sentence. A short one counts only as a word of its own, and only if
// it is no plain word: a sensitive "name" does not make that attribute's name a secret.
func (p *Policy) knownIn(text string) []span {
	short := slices.DeleteFunc(p.secrets.findWords(text), func(at span) bool {
		return strings.Trim(text[at.start:at.end], "abcdefghijklmnopqrstuvwxyz") == ""
	})
	var keys [][]int
	// Most names are an attribute's, which this spares the pattern.
	if strings.Contains(text, `["`) {
		keys = instanceKey.FindAllStringIndex(text, -1)
	}
	for _, key := range keys {
		start := key[0] + len(`["`)
		for _, at := range p.knownInKey(text[start : key[1]-len(`"]`)]) {
			short = append(short, span{start + at.start, start + at.end})
		}
	}
	return append(p.secrets.find(text, minSecretLen), short...)
}

// knownInKey finds the secrets in an instance key. That is a value, so even a short or plain one counts.
func (p *Policy) knownInKey(key string) []span {
	if p.secrets.exact[key] {
		return []span{{0, len(key)}}
	}
	return p.secrets.findWords(key)
}

// variableArgument is -var=NAME=VALUE, as the complaint about a misplaced one repeats it.
var variableArgument = regexp.MustCompile(`-var[= ]['"]?[\w-]+=(.+)`)

// Message redacts the secrets in a sentence of tftrace's own, which may name an address, a file or an argument.
func (p *Policy) Message(text string) string {
	spans := slices.Concat(p.knownIn(text), patternSecrets(text))
	for _, match := range variableArgument.FindAllStringSubmatchIndex(text, -1) {
		spans = append(spans, span{match[2], match[3]})
	}
	return redactSpans(text, spans)
}

// Warning is Message for a warning, which may end in what a failed command said.
func (p *Policy) Warning(text string) string {
	const failed = "` failed: "
	if ours, said, quotes := strings.Cut(text, failed); quotes {
		return p.Message(ours) + failed + p.Error(said)
	}
	return p.Message(text)
}

var instanceKey = regexp.MustCompile(`\["(?:[^"\\]|\\.)*"\]`)

// withoutKeys redacts every key in a text's addresses. It is for input that could not be read far enough to learn its
// secrets.
func withoutKeys(text string) string {
	return instanceKey.ReplaceAllString(text, `["`+Placeholder+`"]`)
}

// Unreadable wraps the parser's error, which comes before any secret of the input is known.
func Unreadable(cause error) error { return unreadable{cause} }

type unreadable struct{ cause error }

func (e unreadable) Error() string { return withoutKeys(e.cause.Error()) }
func (e unreadable) Unwrap() error { return e.cause }

// Address redacts the secrets in an address's keys. Addresses that differ still do.
func (p *Policy) Address(addr address.Instance) address.Instance {
	return addr.MapKeys(func(key string) string {
		name, quoted := strings.CutPrefix(key, `["`)
		if name, closed := strings.CutSuffix(name, `"]`); quoted && closed {
			return `["` + p.numbered(name, p.knownInKey(name)) + `"]`
		}
		return p.Name(key)
	})
}

// Name redacts the secrets in a key or a unit. Names that differ only in their secrets are numbered.
func (p *Policy) Name(name string) string { return p.numbered(name, nil) }

func (p *Policy) numbered(name string, more []span) string {
	spans := slices.Concat(more, p.knownIn(name), patternSecrets(name))
	if len(spans) == 0 {
		return name
	}
	if p.printed[name] == "" {
		printed := redactSpans(name, spans)
		p.countByRedacted[printed]++
		if p.countByRedacted[printed] > 1 {
			printed = strings.Replace(printed, Placeholder, fmt.Sprintf("(sensitive %d)", p.countByRedacted[printed]),
				1)
		}
		p.printed[name] = printed
	}
	return p.printed[name]
}
