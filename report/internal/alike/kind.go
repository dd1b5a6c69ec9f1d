package alike

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// Kind is one way of being alike. Its text is the name of the cause.
type Kind string

// The kinds of likeness.
const (
	Emptiness      Kind = "null-vs-empty"
	JSONFormat     Kind = "json-formatting"
	YAMLFormat     Kind = "yaml-formatting"
	Order          Kind = "list-order"
	ServerAdded    Kind = "server-added-fields"
	LetterCase     Kind = "letter-case"
	Whitespace     Kind = "whitespace"
	TrailingDot    Kind = "trailing-dot"
	NumberSpelling Kind = "number-spelling"
	NumberAsString Kind = "number-vs-string"
	Duration       Kind = "duration-spelling"
	Instant        Kind = "time-spelling"
	Size           Kind = "unit-spelling"
)

// Quantity reports whether scalars that are alike in this way hold a mere amount or time, and so may
// be printed. It says nothing of the other elements of a list or map that holds them.
func (k Kind) Quantity() bool {
	return k == NumberSpelling || k == NumberAsString || k == Duration || k == Instant || k == Size
}

// aspects words each kind, the most telling first.
var aspects = []struct {
	kind    Kind
	wording string
}{
	{ServerAdded, "fields that only the prior value has"},
	{Order, "the order of elements"},
	{LetterCase, "letter case"},
	{TrailingDot, "a trailing dot"},
	{YAMLFormat, "YAML formatting"},
	{JSONFormat, "JSON formatting"},
	{Size, "the unit of a size"},
	{Duration, "the spelling of a duration"},
	{Instant, "the spelling of a time"},
	{NumberAsString, "the type of a number or boolean"},
	{NumberSpelling, "the spelling of a number"},
	{Whitespace, "surrounding whitespace or line ends"},
	{Emptiness, "null against empty"},
}

func ranked(kinds []Kind) []Kind {
	var sorted []Kind
	for _, aspect := range aspects {
		if slices.Contains(kinds, aspect.kind) {
			sorted = append(sorted, aspect.kind)
		}
	}
	return sorted
}

func describe(kinds []Kind, prior, planned value.Value) string {
	opening, format := "differs in ", Kind("")
	if textual(prior) && slices.Contains(kinds, YAMLFormat) {
		opening, format = "same YAML", YAMLFormat
	} else if textual(prior) && slices.Contains(kinds, JSONFormat) {
		opening, format = "same JSON", JSONFormat
	}
	var wordings []string
	for _, aspect := range aspects {
		if aspect.kind != format && slices.Contains(kinds, aspect.kind) {
			wordings = append(wordings, aspect.wording)
		}
	}
	switch {
	case format == "":
		return opening + strings.Join(wordings, " and ")
	case len(wordings) > 0:
		return opening + " but for " + strings.Join(wordings, " and ")
	default:
		return opening + ", other " + layout(prior.Text, planned.Text)
	}
}

// layout names what differs between two texts of the same data.
func layout(prior, planned string) string {
	var a, b bytes.Buffer
	if json.Compact(&a, []byte(prior)) != nil || json.Compact(&b, []byte(planned)) != nil {
		return "formatting"
	}
	if bytes.Equal(a.Bytes(), b.Bytes()) {
		return "spacing"
	}
	if histogram(a.Bytes()) == histogram(b.Bytes()) {
		return "key order"
	}
	return "formatting"
}

func histogram(text []byte) (counts [256]int) {
	for _, b := range text {
		counts[b]++
	}
	return counts
}
