package text

import (
	"strconv"
	"strings"
)

// This file reads the Go string literals that Terraform writes into its log.

// CutQuoted takes the literal that text starts with.
func CutQuoted(text string) (quoted, rest string, ok bool) {
	literal, err := strconv.QuotedPrefix(text)
	if err == nil {
		quoted, err = strconv.Unquote(literal)
	}
	return quoted, text[len(literal):], err == nil
}

// QuotedList takes the items of a text such as []string{"plan", "-var", "a=b"}, up to the first damaged one.
func QuotedList(text string) []string {
	var list []string
	for {
		at := strings.IndexByte(text, '"')
		if at < 0 {
			return list
		}
		item, rest, ok := CutQuoted(text[at:])
		if !ok {
			return list
		}
		list = append(list, item)
		text = rest
	}
}
