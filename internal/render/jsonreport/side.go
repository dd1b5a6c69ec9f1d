package jsonreport

import (
	"slices"

	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
)

type kind string

const (
	known   kind = "known"
	unknown kind = "unknown"
	hidden  kind = "hidden"
	absent  kind = "absent"
)

// side is a value in one state. Only a known one has a Value, since JSON cannot spell the parts of the others.
type side struct {
	Kind      kind         `json:"kind"`
	Value     *value.Value `json:"value,omitempty"`
	Missing   bool         `json:"missing,omitempty"`
	Partial   bool         `json:"partial,omitempty"`
	Sensitive bool         `json:"sensitive,omitempty"`
	Text      string       `json:"text,omitempty"`
}

func sideOf(v redact.Value) side {
	var s side
	switch {
	case !v.Present():
		return side{Kind: absent}
	case v.Contains(value.Masked) || v.Excerpt != "":
		s.Kind = hidden
		s.Sensitive = holds(v.Value, func(part value.Value) bool {
			return part.Kind == value.Masked && document.WhyWithheld(part) == redact.Sensitive
		})
	case v.Contains(value.Unknown):
		s.Kind = unknown
	default:
		partial := holds(v.Value, func(part value.Value) bool { return part.Partial || !part.Present() })
		return side{Kind: known, Value: &v.Value, Missing: v.Kind == value.Missing, Partial: partial}
	}
	if len(v.Items) > 0 || v.Excerpt != "" {
		s.Text = document.Literal(v)
	}
	return s
}

func holds(v value.Value, wanted func(value.Value) bool) bool {
	return wanted(v) || slices.ContainsFunc(v.Items, func(item value.Value) bool { return holds(item, wanted) })
}
