package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A shape builds a value from words. Values that Terraform holds equal, such as two orders of a set, get one literal.
type shape func(words) literal

func text(w words) literal {
	if len(w) == 0 {
		return nullOr(w, `""`)
	}
	return quote(w[0])
}

// number yields null, 0 and other small numbers: null against 0 is not emptiness.
func number(w words) literal { return nullOr(w, literal(strconv.Itoa(len(w)))) }

func length(w words) literal { return literal(strconv.Itoa(8 + len(w))) }

func boolean(w words) literal { return nullOr(w, literal(strconv.FormatBool(len(w) > 1))) }

func list(w words) literal { return nullOr(w, requiredList(w)) }

func requiredList(w words) literal { return array(w, quote) }

func set(w words) literal { return list(distinct(w)) }

func mapValues(w words) literal { return nullOr(w, object(w, quote)) }

func mapWithNulls(w words) literal { return nullOr(w, object(w, quoteOrNull)) }

func mapKeys(w words) literal {
	return nullOr(w, join("{", distinct(w), "}", func(_ int, word string) literal { return quote("k"+word) + `:"v"` }))
}

func rules(w words) literal {
	return array(w, func(word string) literal { return `{"cidr":` + quoteOrNull(word) + `}` })
}

func mounts(w words) literal {
	return array(distinct(w), func(word string) literal { return `{"path":"/data","mode":` + quoteOrNull(word) + `}` })
}

// untyped is for an attribute of any type: a word that is JSON becomes that number, boolean or object.
func untyped(w words) literal { return nullOr(w, array(w, decodedOrQuoted)) }

func jsonList(w words) literal { return quote(string(requiredList(w))) }

func jsonNested(w words) literal {
	return quote(fmt.Sprintf(`{"Statement": [{"Action": %s, "Condition": %s}]}`, list(w), object(w, decodedOrQuoted)))
}

func nullOr(w words, value literal) literal {
	if w == nil {
		return null
	}
	return value
}

func distinct(w words) words {
	sorted := slices.Clone(w)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

func array(w words, element func(string) literal) literal {
	return join("[", w, "]", func(_ int, word string) literal { return element(word) })
}

func object(w words, element func(string) literal) literal {
	return join("{", w, "}", func(i int, word string) literal {
		return quote("k"+strconv.Itoa(i)) + ":" + element(word)
	})
}

func join(opening string, w words, closing string, member func(int, string) literal) literal {
	members := make([]string, len(w))
	for i, word := range w {
		members[i] = string(member(i, word))
	}
	return literal(opening + strings.Join(members, ",") + closing)
}

func quoteOrNull(word string) literal {
	if word == string(null) {
		return null
	}
	return quote(word)
}

func decodedOrQuoted(word string) literal {
	if json.Valid([]byte(word)) {
		return literal(word)
	}
	return quote(word)
}
