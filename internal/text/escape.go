// Package text reads text as users save it and as Terraform quotes it, and makes lines that are safe to print.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible reports whether a character shows as itself. Controls, direction marks, fillers and
// every blank but the ASCII space do not.
func Visible(r rune) bool {
	return unicode.IsPrint(r) && (r < utf8.RuneSelf || !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r))
}

// Escape returns one line in which whatever is not Visible is escaped, as in \n or \u202e.
// Escaping twice changes nothing.
func Escape(raw string) string {
	if utf8.ValidString(raw) && !strings.ContainsFunc(raw, func(r rune) bool { return !Visible(r) }) {
		return raw
	}
	var line strings.Builder
	for raw != "" {
		r, size := utf8.DecodeRuneInString(raw)
		isInvalid := r == utf8.RuneError && size == 1
		if Visible(r) && !isInvalid {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteToASCII(raw[:size]), `"`))
		}
		raw = raw[size:]
	}
	return line.String()
}

// Lines escapes each line of a text whose line breaks are meant.
func Lines(raw string) []string {
	lines := strings.Split(strings.Trim(strings.ReplaceAll(raw, "\t", "    "), "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = Escape(strings.TrimRight(line, "\r "))
	}
	return lines
}

// Count writes a number with its noun: 1 change, 2 changes.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Series joins words as a sentence does: a, b and c.
func Series(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// Join puts the separator between the parts that are not empty.
func Join(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}
