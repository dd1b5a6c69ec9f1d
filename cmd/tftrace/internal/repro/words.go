package repro

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// This file replaces words by made-up ones. A word gets the same placeholder wherever it is, in any letter case, and
// all between the words stays. So two strings that were other forms of each other, or of which one held the other,
// still are.

// wordOrEscape finds each word. An escape of ASCII, as in JSON, is found so that its letters open no word.
var wordOrEscape = regexp.MustCompile(`\\u00[0-7][0-9a-fA-F]|\\[\\nrt]|\\u[0-9a-fA-F]{4}|[\p{L}\p{M}\p{N}\p{So}]+`)

// eachWord rewrites the words of a text. The rewriter gets each in lower case, and its answer takes on the word's case.
func eachWord(text string, rewrite func(word string) string) string {
	return wordOrEscape.ReplaceAllStringFunc(text, func(found string) string {
		isASCIIEscape := found[0] == '\\' && (len(found) == 2 || (found[2:4] == "00" && found[4] < '8'))
		if isASCIIEscape {
			return found
		}
		word := strings.ToLower(found)
		if rewritten := rewrite(word); rewritten != word {
			return inCaseOf(found, rewritten)
		}
		return found
	})
}

// inCaseOf pairs the letters in order, since an amount's placeholder may have other digits before its unit.
func inCaseOf(model, word string) string {
	letters := slices.DeleteFunc([]rune(model), unicode.IsDigit)
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || len(letters) == 0 {
			return r
		}
		if unicode.IsUpper(letters[0]) {
			r = unicode.ToUpper(r)
		}
		letters = letters[1:]
		return r
	}, word)
}

// publicWords say nothing of any user, and make a document readable to the maintainer. JSON and state files need the
// first few.
const publicWords = `true false null http https tcp udp arn aws amazonaws iam com org net io example dummy
	version statement effect allow deny action resource principal condition sid service name key value type`

// isTrivial reports whether a word is too small to say anything: one ASCII character, or zeros.
func isTrivial(word string) bool { return len(word) == 1 || strings.Trim(word, "0") == "" }

// dictionary gives each word its placeholder. That depends on the word's length and on where its digits are, never on
// its letters.
type dictionary struct {
	placeholders map[string]string
	// taken holds the placeholders and the user's own words, none of which may replace another.
	taken  map[string]bool
	random *rand.Rand
}

// newDictionary always draws the same words, so that a directory can be written again.
func newDictionary() *dictionary {
	return &dictionary{placeholders: map[string]string{}, taken: map[string]bool{}, random: rand.New(rand.NewPCG(1, 1))}
}

func (d *dictionary) set(word, placeholder string) {
	d.placeholders[word] = placeholder
	d.taken[placeholder] = true
}

func (d *dictionary) placeholder(word string) string {
	for attempt := 0; d.placeholders[word] == ""; attempt++ {
		if drawn := d.draw(word, attempt); drawn != word && !d.taken[drawn] {
			d.set(word, drawn)
		}
	}
	return d.placeholders[word]
}

const (
	// Early draws of a number open with a 1, which more often makes a valid octet, day or mask.
	attemptsWithLeadingOne = 10
	// A short word has few placeholders of its length. After so many draws, a longer one will do.
	attemptsPerLength = 200
)

func (d *dictionary) draw(word string, attempt int) string {
	pick := func(from string) byte { return from[d.random.IntN(len(from))] }
	if word[0] == '\\' {
		return fmt.Sprintf(`\u%04x`, 0x4e00+d.random.IntN(0x5000))
	}
	isHex := len(word) >= 4 && strings.Trim(word, "0123456789abcdef") == ""
	model := []rune(word + strings.Repeat(word[len(word)-1:], attempt/attemptsPerLength))
	drawn := make([]byte, len(model))
	for i, r := range model {
		isDigit := '0' <= r && r <= '9'
		switch {
		case i == 0 && r == '0' && len(model) > 1:
			drawn[i] = '0'
		case i == 0 && isDigit && attempt < attemptsWithLeadingOne:
			drawn[i] = '1'
		case i == 0 && isDigit:
			drawn[i] = pick("123456789")
		case isDigit:
			drawn[i] = pick("0123456789")
		case isHex:
			drawn[i] = pick("abcdef")
		case i%2 == 0:
			drawn[i] = pick("bdfgklmnprstvz")
		default:
			drawn[i] = pick("aeiou")
		}
	}
	return string(drawn)
}

// amount is a whole number with a unit of time or size, or with none.
var amount = regexp.MustCompile(`(?i)^([1-9]\d{0,14})((?:\.0+)? ?(?:ms|[smhdw]|[kmgt]i?b?)?)$`)

// rescale returns other amounts in the same ratio for two of which one is a multiple of the other, as "24h" and
// "86400" are. They tell nothing but that ratio.
func rescale(a, b string) (newA, newB string, ok bool) {
	left, right := amount.FindStringSubmatch(a), amount.FindStringSubmatch(b)
	if left == nil || right == nil {
		return "", "", false
	}
	x, _ := strconv.ParseInt(left[1], 10, 64)
	y, _ := strconv.ParseInt(right[1], 10, 64)
	least := min(x, y)
	if max(x, y)%least != 0 {
		return "", "", false
	}
	factor := int64(7)
	if least == factor {
		factor = 3
	}
	return strconv.FormatInt(x/least*factor, 10) + left[2], strconv.FormatInt(y/least*factor, 10) + right[2], true
}
