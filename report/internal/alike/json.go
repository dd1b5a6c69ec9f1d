package alike

import (
	"bytes"
	"encoding/json"

	"github.com/tftrace/tftrace/internal/value"
)

// JSONFormat is the same data in two JSON texts.
const JSONFormat Kind = "json-formatting"

var jsonFormat = Spelling{
	Kind:      JSONFormat,
	Title:     "same JSON, written another way",
	LookAlike: "an edit of a file whose very bytes matter",
	Advice:    "Build `{path}` with `jsonencode()`, which writes compact JSON with sorted keys, as most APIs do.",
	wording:   "JSON formatting",
}

func jsonContents(prior, planned value.Value) (before, after value.Value, ok bool) {
	before, ok = prior.Content()
	if ok {
		after, ok = planned.Content()
	}
	return before, after, ok
}

func single(v value.Value) bool { return v.Kind == value.List && len(v.Items) == 1 && !v.Partial }

// unwrapped compares after one side lost its brackets. [null] and [{}] are not nothing.
func (m *matcher) unwrapped(prior, planned value.Value) ([]Kind, bool) {
	if prior.Unset() || planned.Unset() {
		return nil, false
	}
	kinds, ok := m.match(prior, planned, JSONFormat)
	return union(kinds, JSONFormat), ok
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
