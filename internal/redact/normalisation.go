package redact

import (
	"strings"
	"unicode"

	"github.com/tftrace/tftrace/internal/value"
)

// Normalisation is the two sides of a difference, and how they are equivalent if they are.
type Normalisation struct {
	Prior, Planned value.Value
	// Equivalent is set when the two may be one value in two formats. Of such a pair,
	// BothEmpty says that each is null or empty, and Quantity that they are one number, size or time.
	Equivalent, BothEmpty, Quantity bool
}

// maxExcerpt bounds the characters of an excerpt. A longer difference is described, and not shown.
const maxExcerpt = 5

// Side returns one stage's value at a differing path. A mere normalisation shows more than Value would:
// both sides of a quantity and, where the marks are known, the part that differs.
func (s Scope) Side(path value.Path, v value.Value, r Normalisation) Value {
	masked := Value{Value: s.Value(path, v)}
	other := r.Prior
	if value.Equal(v, r.Prior) {
		other = r.Planned
	} else if !value.Equal(v, r.Planned) {
		return masked
	}
	// One side that is a secret gives the other away.
	if r.Equivalent && !r.BothEmpty && s.IsSecret(path, other) && !v.Unset() {
		return Value{Value: sensitive}
	}
	if s.showStrings || !r.Equivalent || s.IsSecret(path, v) {
		return masked
	}
	if r.Quantity && v.Scalar() {
		return Value{Value: v}
	}
	bothStrings := v.Kind == value.String && other.Kind == value.String
	if s.marksKnown && bothStrings && masked.Kind == value.Masked {
		masked.Excerpt = excerpt([]rune(v.Text), []rune(other.Text))
	}
	return masked
}

// excerpt returns the first few characters that a text has and the other lacks, with … for the rest, or else "".
// It never takes in what the two share: a credential may lie between two differences.
func excerpt(text, other []rune) string {
	shared := min(len(text), len(other))
	start := 0
	for start < shared && text[start] == other[start] {
		start++
	}
	ending := 0
	for ending < shared-start && text[len(text)-1-ending] == other[len(other)-1-ending] {
		ending++
	}
	own, others := differing(text[start:len(text)-ending], other[start:len(other)-ending])
	if own+others == 0 || max(own, others) > maxExcerpt {
		return ""
	}
	part := string(text[start : start+own])
	if start > 0 {
		part = "…" + part
	}
	if start+own < len(text) && part != "…" {
		part += "…"
	}
	return part
}

// differing takes two texts from their first difference to their last, and returns how much of each the first
// difference takes.
func differing(a, b []rune) (inA, inB int) {
	isShort := max(len(a), len(b)) <= maxExcerpt
	if isShort && !strings.ContainsAny(string(a), string(b)) {
		return len(a), len(b)
	}
	for inA < min(len(a), len(b)) && a[inA] != b[inA] && unicode.ToLower(a[inA]) == unicode.ToLower(b[inA]) {
		inA++
	}
	if inA > 0 {
		return inA, inA
	}
	return leadingSpace(a), leadingSpace(b)
}

func leadingSpace(text []rune) int {
	count := 0
	for count < len(text) && unicode.IsSpace(text[count]) {
		count++
	}
	return count
}
