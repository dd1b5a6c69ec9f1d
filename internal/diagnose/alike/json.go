package alike

import (
	"bytes"
	"encoding/json"

	"github.com/tftrace/tftrace/internal/value"
)

// JSONFormat is the same data in two JSON texts.
const JSONFormat Kind = "json-formatting"

var jsonFormat = Normalisation{
	Kind:          JSONFormat,
	Title:         "same JSON, written another way",
	FalsePositive: "an edit of a file whose very bytes matter",
	Advice:        writeAsStored,
	SDKv2Fix: "set `DiffSuppressFunc: structure.SuppressJsonDiff` with `DiffSuppressOnRefresh`, " +
		"or normalise the string in a `StateFunc`.",
	FrameworkFix: "use a custom type with semantic equality, such as `jsontypes.Normalized`.",
	wording:      "JSON formatting",
}

func jsonContents(prior, planned value.Value) (before, after value.Value, ok bool) {
	before, ok = prior.Content()
	if ok {
		after, ok = planned.Content()
	}
	return before, after, ok
}

const useJSONEncode = "Build `{path}` with `jsonencode()`, which writes the very text that the provider stores."

// jsonencodeGives reports whether jsonencode() of the planned data is the prior text. Only then does it end the diff.
func jsonencodeGives(prior, planned value.Value) bool {
	content, isJSON := planned.Content()
	if !isJSON || prior.Kind != value.String {
		return false
	}
	// Like jsonencode(), this writes no spaces, sorts the keys and escapes <, > and &.
	encoded, _ := content.MarshalJSON()
	return string(encoded) == prior.Text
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
