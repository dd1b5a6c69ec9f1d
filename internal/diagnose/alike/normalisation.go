package alike

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// Kind names one normalisation. Its text is the name of the cause.
type Kind string

// Normalisation is all that is known of one Kind. Each stands in a file with its test of the values.
type Normalisation struct {
	Kind Kind
	// Title says the cause in a few words.
	Title string
	// FalsePositive is a real change that would pass the same test.
	FalsePositive string
	// Advice is what to do about it, and may name {path} and {value}.
	Advice string
	// Ignorable says that ignore_changes may be offered as the last resort.
	Ignorable bool
	// Suspicion says why the change looks like noise, where "one value in two formats" would not fit.
	Suspicion string
	// SDKv2Fix and FrameworkFix tell the provider's maintainer what to do, where the general hint would not fit.
	SDKv2Fix, FrameworkFix string

	// wording completes "differs in".
	wording string
	// sameQuantity tests two different texts, for a kind that holds a mere amount or time.
	sameQuantity func(a, b string) bool
	// strip returns two different texts without a difference of this kind, or as they are if they have none.
	strip func(textPair) textPair
}

// writeAsStored is the advice for most kinds. It would undo a real edit, so it opens with that condition.
const writeAsStored = "If you did not mean to change it, write `{path}` as the provider stores it{value}."

// Normalisations holds every kind. Where several apply, the earliest is the cause.
var Normalisations = []Normalisation{
	serverAdded, zerosDropped, resolvedName, order, letterCase, identifier, version, everyone, oneElement, base64Text,
	escapes, quotes, keyComment,
	hostMask, ipv6, trailingSlash, trailingDot, xmlFormat, yamlFormat, jsonFormat,
	size, duration, instant, numberAsString, numberFormat, whitespace, emptiness,
}

// Quantity reports whether scalars that are alike in this way hold a mere amount or time, and so may
// be printed. It says nothing of the other elements of a list or map that holds them.
func (k Kind) Quantity() bool {
	return k == NumberAsString || slices.ContainsFunc(quantities, func(s Normalisation) bool { return s.Kind == k })
}

// AltersSecret reports whether a secret that is normalised in this way is another secret.
func (k Kind) AltersSecret() bool {
	return k == LetterCase || k == Quotes || k == Version || k == ResolvedName || k == Escapes || k.Quantity()
}

func ranked(kinds []Kind) []Kind {
	var sorted []Kind
	for _, normalisation := range Normalisations {
		if slices.Contains(kinds, normalisation.Kind) {
			sorted = append(sorted, normalisation.Kind)
		}
	}
	return sorted
}

func union(kinds []Kind, more ...Kind) []Kind {
	for _, kind := range more {
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func describe(kinds []Kind, prior, planned value.Value) string {
	var opening string
	var format Kind
	switch {
	case slices.Contains(kinds, Base64):
		// The texts themselves are no documents.
	case textual(prior) && slices.Contains(kinds, YAMLFormat):
		opening, format = "same YAML", YAMLFormat
	case textual(prior) && slices.Contains(kinds, JSONFormat):
		opening, format = "same JSON", JSONFormat
	}
	var wordings []string
	for _, normalisation := range Normalisations {
		if normalisation.Kind != format && slices.Contains(kinds, normalisation.Kind) {
			wordings = append(wordings, normalisation.wording)
		}
	}
	switch {
	case format == "":
		return "differs in " + strings.Join(wordings, " and ")
	case len(wordings) > 0:
		return opening + " but for " + strings.Join(wordings, " and ")
	default:
		return opening + ", other " + layout(prior.Text, planned.Text)
	}
}
