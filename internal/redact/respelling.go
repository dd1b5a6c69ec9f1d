package redact

import (
	"slices"

	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/value"
)

// Respelling is the two sides of a difference, and how they are alike if they are.
type Respelling struct {
	Prior, Planned value.Value
	Likeness       compare.Likeness
}

// maxExcerpt bounds the characters of an excerpt.
const maxExcerpt = 120

// Side returns one stage's value at a differing path. What is a mere respelling shows more than Value would:
// both sides of a quantity and, where the marks are known, the part that differs.
func (s Scope) Side(path value.Path, v value.Value, r Respelling) document.Value {
	masked := document.Value{Value: s.Value(path, v)}
	other := r.Prior
	if value.Equal(v, r.Prior) {
		other = r.Planned
	} else if !value.Equal(v, r.Planned) {
		return masked
	}
	// One side that is a secret gives the other away.
	if r.Likeness.Kind != "" && r.Likeness.Kind != compare.Emptiness && s.IsSecret(path, other) && !v.Unset() {
		return document.Value{Value: sensitive}
	}
	switch {
	case s.showValues || r.Likeness.Kind == "" || s.IsSecret(path, v):
	case r.Likeness.Kind.Quantity() && v.Scalar():
		return document.Value{Value: v}
	case !s.marksKnown:
	case v.Kind == value.String && other.Kind == value.String && masked.Kind == value.Masked:
		masked.Excerpt = excerpt([]rune(v.Text), []rune(other.Text))
	case v.Kind == value.List && len(v.Items) == len(other.Items) && slices.Equal(r.Likeness.Kinds, []compare.Kind{compare.Order}):
		masked.Items = slices.Clone(masked.Items)
		for i, item := range v.Items {
			if item.Scalar() && !value.Equal(item, other.Items[i]) {
				masked.Items[i] = s.mask(path.Child(value.Step{Kind: value.Index, Index: i}), item, true)
			}
		}
	}
	return masked
}

// excerpt returns the part of a text that the other lacks, with … for what they share.
func excerpt(text, other []rune) string {
	start, end, shared := 0, len(text), min(len(text), len(other))
	for start < shared && text[start] == other[start] {
		start++
	}
	for len(text)-end < shared-start && text[end-1] == other[len(other)-(len(text)-end)-1] {
		end--
	}
	end = min(end, start+maxExcerpt)
	part := string(text[start:end])
	if start > 0 {
		part = "…" + part
	}
	if end < len(text) && part != "…" {
		part += "…"
	}
	return part
}
