package report

import (
	"slices"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

type jsonKind string

const (
	known   jsonKind = "known"
	unknown jsonKind = "unknown"
	hidden  jsonKind = "hidden"
	absent  jsonKind = "absent"
)

// jsonSide is a value in one state. Only a known one has a Value, since JSON cannot express the parts of the others.
type jsonSide struct {
	Kind      jsonKind     `json:"kind"`
	Value     *value.Value `json:"value,omitempty"`
	Missing   bool         `json:"missing,omitempty"`
	Partial   bool         `json:"partial,omitempty"`
	Sensitive bool         `json:"sensitive,omitempty"`
	Text      string       `json:"text,omitempty"`
}

func jsonSideOf(v redact.Value) jsonSide {
	var s jsonSide
	switch {
	case !v.Present():
		return jsonSide{Kind: absent}
	case v.Contains(value.Masked) || v.Excerpt != "":
		s.Kind = hidden
		s.Sensitive = holds(v.Value, func(part value.Value) bool {
			return part.Kind == value.Masked && document.WhyRedacted(part) == redact.Sensitive
		})
	case v.Contains(value.Unknown):
		s.Kind = unknown
	default:
		partial := holds(v.Value, func(part value.Value) bool { return part.Partial || !part.Present() })
		return jsonSide{Kind: known, Value: &v.Value, Missing: v.Kind == value.Missing, Partial: partial}
	}
	if len(v.Items()) > 0 || v.Excerpt != "" {
		s.Text = document.Literal(v)
	}
	return s
}

func holds(v value.Value, wanted func(value.Value) bool) bool {
	return wanted(v) || slices.ContainsFunc(v.Items(), func(item value.Value) bool { return holds(item, wanted) })
}
