package repro

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// This file replaces secrets. No letter or digit of one is ever kept; how much of its form is depends on what the
// diff needs.

// keptForm is how much of a secret's form its placeholder keeps.
type keptForm int

const (
	// keepNothing keeps nothing, not even the length.
	keepNothing keptForm = iota
	// keepLayout keeps the structure of JSON, blanks, a final dot, units, and which parts differ only in case.
	keepLayout
	// keepFormat keeps the length, the letter case, the punctuation and a URL's scheme, for a provider that checks
	// the format.
	keepFormat
)

// placeholders gives each secret its placeholder.
type placeholders struct {
	// numbers counts the secrets, and the parts of secrets, in the order in which they were met.
	numbers map[string]int
	// casings are the ways in which each part is written in mixed case.
	casings map[string][]string
	// amounts are the secrets that are replaced by another amount.
	amounts map[string]string
	words   *dictionary
}

func newPlaceholders() *placeholders {
	return &placeholders{
		numbers: map[string]int{}, casings: map[string][]string{}, amounts: map[string]string{},
		words: newDictionary(),
	}
}

func (s *placeholders) number(text string) int {
	if s.numbers[text] == 0 {
		s.numbers[text] = len(s.numbers) + 1
	}
	return s.numbers[text]
}

// holdsNothing knows the strings that stand under a secret's name and are none: an API's mask, for one.
func holdsNothing(text string) bool {
	return strings.Trim(text, "*") == "" || slices.Contains([]string{"true", "false", "null", "{}", "[]", dummy}, text)
}

var scheme = regexp.MustCompile(`^[a-z]{2,12}://`)

func (s *placeholders) replace(secret string, form keptForm) string {
	switch {
	case holdsNothing(secret):
		return secret
	case form == keepNothing:
		return fmt.Sprintf("%s-%d", dummy, s.number(secret))
	case isDocument(secret):
		return eachJSONScalar(secret, func(scalar value.Value, _ string) string {
			if scalar.Kind == value.Number {
				return s.replaceNumber(scalar.Text)
			}
			return quote(s.replace(scalar.Text, form))
		})
	case s.amounts[secret] != "":
		return s.amounts[secret]
	case form == keepLayout:
		return field.ReplaceAllStringFunc(secret, s.replaceKeepingLayout)
	}
	prefix := scheme.FindString(secret)
	return prefix + eachWord(secret[len(prefix):], s.words.placeholder)
}

var (
	field = regexp.MustCompile(`\S+`)
	// wholeNumber may be written with zeros after its point.
	wholeNumber = regexp.MustCompile(`^(-?\d+)(\.0+)?$`)
)

func (s *placeholders) replaceNumber(number string) string {
	const base = 7000
	if s.amounts[number] != "" {
		return s.amounts[number]
	}
	digits, zeros := number, ""
	if parts := wholeNumber.FindStringSubmatch(number); parts != nil {
		digits, zeros = parts[1], parts[2]
	}
	if digits == "0" {
		return number
	}
	replaced := strconv.Itoa(base + s.number(digits))
	if replaced == digits {
		replaced += "0"
	}
	return replaced + zeros
}

// replaceKeepingLayout replaces a part of a secret that has no blank in it.
func (s *placeholders) replaceKeepingLayout(part string) string {
	if wholeNumber.MatchString(part) {
		return s.replaceNumber(part)
	}
	body := strings.TrimSuffix(part, ".")
	lower := strings.ToLower(body)
	placeholder := fmt.Sprintf("%s-%d", dummy, s.number(lower))
	switch body {
	case lower:
	case strings.ToUpper(body):
		placeholder = strings.ToUpper(placeholder)
	default:
		// Each mix of cases gets another letter in upper case.
		if !slices.Contains(s.casings[lower], body) {
			s.casings[lower] = append(s.casings[lower], body)
		}
		at := slices.Index(s.casings[lower], body) % len(dummy)
		placeholder = placeholder[:at] + strings.ToUpper(placeholder[at:at+1]) + placeholder[at+1:]
	}
	return placeholder + part[len(body):]
}

func isDocument(text string) bool {
	_, isJSON := value.Str(text).Content()
	return isJSON
}

var jsonScalar = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?`)

// eachJSONScalar rewrites the keys, strings and numbers of a JSON text, and keeps its spacing and order.
// The rewriter gets each as it is meant and as it is written, and returns JSON.
func eachJSONScalar(document string, rewrite func(scalar value.Value, written string) string) string {
	return jsonScalar.ReplaceAllStringFunc(document, func(written string) string {
		scalar := value.Value{Kind: value.Number, Text: written}
		if written[0] == '"' {
			scalar, _ = value.FromJSON([]byte(written))
		}
		return rewrite(scalar, written)
	})
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // every string can be written
	return string(quoted)
}
