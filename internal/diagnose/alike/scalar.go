package alike

import (
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// scalars compares two unequal values as single words or amounts. It strips one kind of difference after another.
func (m *matcher) scalars(prior, planned value.Value) ([]Kind, bool) {
	if meansUnset(prior, planned) || meansUnset(planned, prior) {
		return []Kind{NumberAsString}, true
	}
	if !prior.Scalar() || !planned.Scalar() {
		return nil, false
	}
	var kinds []Kind
	if differInType(prior, planned) {
		kinds = append(kinds, NumberAsString)
	}
	if prior.Text == planned.Text {
		return kinds, true
	}
	a, b := trimmed(prior.Text), trimmed(planned.Text)
	if a == b || marginsOf(prior.Text) != marginsOf(planned.Text) {
		kinds = append(kinds, Whitespace)
	}
	if a == b {
		return kinds, true
	}
	texts := textPair{prior: a, planned: b, name: m.name}
	bothStrings := prior.Kind == value.String && planned.Kind == value.String
	for _, normalisation := range layers {
		if !bothStrings && normalisation.Kind != Quotes {
			continue
		}
		if rest := normalisation.strip(texts); rest != texts {
			texts = rest
			kinds = append(kinds, normalisation.Kind)
		}
		if texts.prior == texts.planned {
			return kinds, true
		}
	}
	if kind, ok := m.sameQuantity(texts.prior, texts.planned); ok {
		return append(kinds, kind), true
	}
	if !differInCase(texts.prior, texts.planned) {
		return nil, false
	}
	return append(kinds, LetterCase), true
}

// layers are the kinds that have a strip, from the outermost to the innermost.
var layers = []Normalisation{
	quotes, escapes, trailingSlash, trailingDot, hostMask, ipv6, version, identifier, resolvedName, keyComment,
}

// textPair is the two sides of a difference.
type textPair struct {
	prior, planned string
	// name is that of the attribute or key that holds them, if it is known.
	name string
}

// shortened rewrites whichever side is the long form of the other.
func (p textPair) shortened(shorten func(long, short string) (string, bool)) textPair {
	if text, ok := shorten(p.prior, p.planned); ok {
		p.prior = text
	} else if text, ok := shorten(p.planned, p.prior); ok {
		p.planned = text
	}
	return p
}

func (p textPair) nameHolds(word string) bool { return strings.Contains(strings.ToLower(p.name), word) }

// quantities are the kinds that have a sameQuantity, in the order in which they are tried.
var quantities = []Normalisation{numberFormat, duration, size, instant}

// sameQuantity reports in which sense two different texts are the same amount or time.
func (m *matcher) sameQuantity(a, b string) (Kind, bool) {
	if !mayBeQuantity(a) || !mayBeQuantity(b) {
		return "", false
	}
	// Without a unit on either side, 1 is not 1024.
	if isNumber(a) && isNumber(b) {
		return NumberFormat, sameNumber(a, b)
	}
	if !m.spend(unitsPerQuantity) {
		return "", false
	}
	for _, quantity := range quantities {
		if quantity.sameQuantity(a, b) {
			return quantity.Kind, true
		}
	}
	return "", false
}

// maxQuantity is the length past which a text is no amount or time.
const maxQuantity = 100

// mayBeQuantity spares most texts the readings. A quantity opens with a number, with the P of a period, or with a
// weekday.
func mayBeQuantity(text string) bool {
	if len(text) > maxQuantity || !strings.ContainsAny(text, "0123456789") {
		return false
	}
	return strings.Contains("0123456789.+-P", text[:1]) || strings.IndexByte(text, ',') == len("Mon")
}
