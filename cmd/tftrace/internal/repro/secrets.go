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

// This file replaces secrets. No letter or digit of one is ever kept; how much of its form is depends on what the diff needs.

// likeness is how much of a secret's form its stand-in keeps.
type likeness int

const (
	// opaque keeps nothing, not even the length.
	opaque likeness = iota
	// outlined keeps the structure of JSON, blanks, a final dot, units, and which parts differ only in case.
	outlined
	// shaped keeps the length, the letter case, the punctuation and a URL's scheme, for a provider that checks the format.
	shaped
)

// standIns gives each secret its stand-in.
type standIns struct {
	// numbers counts the secrets, and the parts of secrets, in the order in which they were met.
	numbers map[string]int
	// spellings are the ways in which each part is written in mixed case.
	spellings map[string][]string
	// amounts are the secrets that are replaced by another amount.
	amounts map[string]string
	words   *dictionary
}

func newStandIns() *standIns {
	return &standIns{numbers: map[string]int{}, spellings: map[string][]string{}, amounts: map[string]string{}, words: newDictionary()}
}

func (s *standIns) number(text string) int {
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

func (s *standIns) replace(secret string, like likeness) string {
	switch {
	case holdsNothing(secret):
		return secret
	case like == opaque:
		return fmt.Sprintf("%s-%d", dummy, s.number(secret))
	case isDocument(secret):
		return eachJSONScalar(secret, func(scalar value.Value, _ string) string {
			if scalar.Kind == value.Number {
				return s.replaceNumber(scalar.Text)
			}
			return quote(s.replace(scalar.Text, like))
		})
	case s.amounts[secret] != "":
		return s.amounts[secret]
	case like == outlined:
		return field.ReplaceAllStringFunc(secret, s.outline)
	}
	prefix := scheme.FindString(secret)
	return prefix + eachWord(secret[len(prefix):], s.words.standIn)
}

var (
	field = regexp.MustCompile(`\S+`)
	// wholeNumber may be spelled with zeros after its point.
	wholeNumber = regexp.MustCompile(`^(-?\d+)(\.0+)?$`)
)

func (s *standIns) replaceNumber(number string) string {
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

// outline replaces a part of a secret that has no blank in it.
func (s *standIns) outline(part string) string {
	if wholeNumber.MatchString(part) {
		return s.replaceNumber(part)
	}
	body := strings.TrimSuffix(part, ".")
	lower := strings.ToLower(body)
	standIn := fmt.Sprintf("%s-%d", dummy, s.number(lower))
	switch body {
	case lower:
	case strings.ToUpper(body):
		standIn = strings.ToUpper(standIn)
	default:
		// Each mixed spelling gets another letter in upper case.
		if !slices.Contains(s.spellings[lower], body) {
			s.spellings[lower] = append(s.spellings[lower], body)
		}
		at := slices.Index(s.spellings[lower], body) % len(dummy)
		standIn = standIn[:at] + strings.ToUpper(standIn[at:at+1]) + standIn[at+1:]
	}
	return standIn + part[len(body):]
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
