package main

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A literal is JSON. That is also an HCL expression, and what the quirk providers' API stores.
type literal string

const null literal = "null"

// quote relies on the word needing no escapes but those that Go, JSON and HCL share.
func quote(word string) literal { return literal(strconv.Quote(word)) }

func unquoted(value literal) string {
	if text, err := strconv.Unquote(string(value)); err == nil {
		return text
	}
	return string(value)
}

func sameValue(a, b literal) bool { return canonical(a, emptyAsItself) == canonical(b, emptyAsItself) }

type emptiness bool

const (
	emptyAsItself emptiness = false
	emptyAsNull   emptiness = true
)

// canonical gives equal values the same text: keys are sorted and numbers exact. Strings are left as they are.
func canonical(value literal, empty emptiness) string {
	var formatted string
	switch parsed := gjson.Parse(string(value)); {
	case parsed.IsArray():
		var elements []string
		for _, element := range parsed.Array() {
			elements = append(elements, canonical(literal(element.Raw), empty))
		}
		formatted = "[" + strings.Join(elements, ",") + "]"
	case parsed.IsObject():
		var members []string
		for key, member := range parsed.Map() {
			members = append(members, string(quote(key))+":"+canonical(literal(member.Raw), empty))
		}
		slices.Sort(members)
		formatted = "{" + strings.Join(members, ",") + "}"
	case parsed.Type == gjson.Number:
		exact, _ := new(big.Rat).SetString(parsed.Raw)
		formatted = exact.RatString()
	case parsed.Type == gjson.String:
		formatted = string(quote(parsed.Str))
	default:
		formatted = parsed.Raw
	}
	if empty == emptyAsNull && slices.Contains([]string{`""`, "[]", "{}"}, formatted) {
		return string(null)
	}
	return formatted
}
