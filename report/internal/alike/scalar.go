package alike

import (
	"regexp"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// scalars compares two unequal values as single words or amounts.
func (m *matcher) scalars(prior, planned value.Value) ([]Kind, bool) {
	if spellsOff(prior, planned) || spellsOff(planned, prior) {
		return []Kind{NumberAsString}, true
	}
	if !prior.Scalar() || !planned.Scalar() {
		return nil, false
	}
	var kinds []Kind
	if prior.Kind != planned.Kind && (!numeric(prior) || !numeric(planned)) {
		kinds = append(kinds, NumberAsString)
	}
	a, b := prior.Text, planned.Text
	if a != b {
		a, b = trimmed(a), trimmed(b)
		if a == b || surroundings(prior.Text) != surroundings(planned.Text) {
			kinds = append(kinds, Whitespace)
		}
	}
	if a == b {
		return kinds, true
	}
	if kind, ok := m.quantities(a, b); ok {
		return append(kinds, kind), true
	}
	if dotted(a, b) || dotted(b, a) {
		a, b, kinds = strings.TrimSuffix(a, "."), strings.TrimSuffix(b, "."), append(kinds, TrailingDot)
	}
	if a == b {
		return kinds, true
	}
	// 500m and 500M are nine orders of magnitude apart.
	if !strings.EqualFold(a, b) || len(sizeReadings(a)) > 0 && len(sizeReadings(b)) > 0 {
		return nil, false
	}
	return append(kinds, LetterCase), true
}

func numeric(v value.Value) bool { return v.Kind == value.Number || v.Form == value.MaybeNumber }

// spellsOff knows the providers that keep a number in a string, and write "null" for none.
func spellsOff(word, other value.Value) bool {
	return word.Kind == value.String && word.Text == "null" &&
		(other.Kind == value.Null || other.Scalar() && (other.Text == "" || other.Text == "0"))
}

func trimmed(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "\r\n", "\n") }

type margins struct {
	leading, trailing string
	carriageReturns   int
}

func surroundings(text string) margins {
	leading, trailing, _ := strings.Cut(text, strings.TrimSpace(text))
	return margins{leading, trailing, strings.Count(text, "\r\n")}
}

// qualifiedName is a DNS name, alone or after the numbers of an MX or SRV record. A sentence is none.
var qualifiedName = regexp.MustCompile(`^(\d+ )*([\pL\d_*-]+\.)+\pL[\pL\d-]*\.$`)

func dotted(with, without string) bool {
	addsDot := len(with) == len(without)+1 && strings.HasSuffix(with, ".") && !strings.HasSuffix(without, ".")
	return addsDot && qualifiedName.MatchString(with)
}
