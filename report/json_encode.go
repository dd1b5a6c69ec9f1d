package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tftrace/tftrace/internal/text"
)

// This file writes a report as JSON. docs/report.schema.json describes it; fields may be added, but none renamed.

const jsonFormatVersion = "1.0"

func encodeJSON[Document jsonReport | jsonStatesReport](w io.Writer, document Document) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := w.Write(escapeInvisible(encoded.Bytes()))
	return err
}

// escapeInvisible finishes what encoding/json begins: it lets C1 controls and direction marks through to a terminal.
func escapeInvisible(encoded []byte) []byte {
	isInvisible := func(r rune) bool { return r > '~' && !text.Visible(r) }
	var done []byte
	for {
		at := bytes.IndexFunc(encoded, isInvisible)
		if at < 0 {
			break
		}
		r, size := utf8.DecodeRune(encoded[at:])
		done = append(done, encoded[:at]...)
		for _, unit := range utf16.AppendRune(nil, r) {
			done = fmt.Appendf(done, `\u%04x`, unit)
		}
		encoded = encoded[at+size:]
	}
	// Most reports have none, and need no copy.
	if done == nil {
		return encoded
	}
	return append(done, encoded...)
}

// orNull gives null for what is not known.
func orNull[Text ~string](known Text) *Text {
	if known == "" {
		return nil
	}
	return &known
}

// orEmpty gives an array that is never null.
func orEmpty[Item any](items []Item) []Item { return append([]Item{}, items...) }

// each converts items into an array that is never null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
