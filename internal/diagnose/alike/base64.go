package alike

import (
	"bytes"
	"encoding/base64"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tftrace/tftrace/internal/value"
)

// Base64 is a text against its base64, or two encodings of one text.
const Base64 Kind = "base64"

var base64Text = Normalisation{
	Kind:          Base64,
	Title:         "same text, in base64",
	FalsePositive: "a text that is encoded once more, or once less, than its reader expects",
	Advice:        writeAsStored,
	wording:       "base64 encoding",
}

// decoded compares two texts after it has decoded the one, the other or both.
func (m *matcher) decoded(prior, planned value.Value) ([]Kind, bool) {
	before, priorEncoded := fromBase64(prior.Text)
	after, plannedEncoded := fromBase64(planned.Text)
	var readings [][2]value.Value
	if priorEncoded {
		readings = append(readings, [2]value.Value{before, planned})
	}
	if plannedEncoded {
		readings = append(readings, [2]value.Value{prior, after})
	}
	if priorEncoded && plannedEncoded {
		readings = append(readings, [2]value.Value{before, after})
	}
	for _, texts := range readings {
		if kinds, ok := m.sameContent(texts[0], texts[1]); ok {
			return union(kinds, Base64), true
		}
	}
	return nil, false
}

// sameContent compares texts as files are compared: a script in another letter case is another script.
func (m *matcher) sameContent(a, b value.Value) ([]Kind, bool) {
	switch {
	case a.Text == b.Text:
		return nil, true
	case trimmed(a.Text) == trimmed(b.Text):
		return []Kind{Whitespace}, true
	default:
		return m.documents(a, b)
	}
}

var base64Encodings = []*base64.Encoding{base64.RawStdEncoding.Strict(), base64.RawURLEncoding.Strict()}

// fromBase64 fails unless what is encoded is text, since most words happen to decode to something.
func fromBase64(text string) (value.Value, bool) {
	if strings.ContainsAny(text, " .:") {
		return value.Value{}, false
	}
	for _, encoding := range base64Encodings {
		content, err := encoding.DecodeString(strings.TrimRight(text, "=\r\n"))
		if err == nil {
			return value.Str(string(content)), isText(content)
		}
	}
	return value.Value{}, false
}

func isText(content []byte) bool {
	isBinary := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	return len(bytes.TrimSpace(content)) > 0 && utf8.Valid(content) && !bytes.ContainsFunc(content, isBinary)
}
