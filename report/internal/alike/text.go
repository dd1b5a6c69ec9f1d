package alike

import "strings"

// LetterCase is one text in upper and in lower case.
const LetterCase Kind = "letter-case"

var letterCase = Spelling{
	Kind:      LetterCase,
	Title:     "letter case",
	LookAlike: "an edit of a password or a path",
	Advice:    respell,
	wording:   "letter case",
}

func differInCase(a, b string) bool {
	if !strings.EqualFold(a, b) {
		return false
	}
	// 500m and 500M are nine orders of magnitude apart.
	return len(sizeReadings(a)) == 0 || len(sizeReadings(b)) == 0
}

// Whitespace is one text with other blanks around it, or other line ends.
const Whitespace Kind = "whitespace"

var whitespace = Spelling{
	Kind:      Whitespace,
	Title:     "whitespace or line ends",
	LookAlike: "an edit of a file's contents",
	Advice:    respell,
	wording:   "surrounding whitespace or line ends",
}

func trimmed(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "\r\n", "\n") }

type margins struct {
	leading, trailing string
	carriageReturns   int
}

func marginsOf(text string) margins {
	leading, trailing, _ := strings.Cut(text, strings.TrimSpace(text))
	return margins{leading, trailing, strings.Count(text, "\r\n")}
}
