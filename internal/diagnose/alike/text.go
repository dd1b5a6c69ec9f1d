package alike

import "strings"

// LetterCase is one text in upper and in lower case.
const LetterCase Kind = "letter-case"

var letterCase = Normalisation{
	Kind:          LetterCase,
	Title:         "letter case",
	FalsePositive: "an edit of a password or a path",
	Advice:        writeAsStored,
	wording:       "letter case",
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

var whitespace = Normalisation{
	Kind:          Whitespace,
	Title:         "whitespace or line ends",
	FalsePositive: "an edit of a file's contents",
	Advice:        writeAsStored,
	wording:       "surrounding whitespace or line ends",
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

// Quotes is a text with and without quotes around it, as in a TXT record.
const Quotes Kind = "quotes"

var quotes = Normalisation{
	Kind:          Quotes,
	Title:         "surrounding quotes",
	FalsePositive: "quotes that mean something to a shell or to SQL",
	Advice:        writeAsStored,
	wording:       "surrounding quotes",
	strip:         withoutQuotes,
}

func withoutQuotes(texts textPair) textPair {
	// Single quotes against double ones are another matter to most readers.
	if strings.HasPrefix(texts.prior, "'") || strings.HasPrefix(texts.planned, "'") {
		return texts.shortened(withoutSingleQuotes)
	}
	prior, planned := unquoted(texts.prior), unquoted(texts.planned)
	// Quotes that both sides have are no difference, unless they cut one text in other places.
	bothQuoted := prior != texts.prior && planned != texts.planned
	if !bothQuoted || prior == planned {
		texts.prior, texts.planned = prior, planned
	}
	return texts
}

func withoutSingleQuotes(long, _ string) (string, bool) {
	inner, opens := strings.CutPrefix(long, "'")
	inner, closes := strings.CutSuffix(inner, "'")
	return inner, opens && closes && inner != "" && !strings.Contains(inner, "'")
}

// unquoted returns what is within double quotes, or else the text itself.
// DNS cuts a long record into several strings, "v=DKIM1; p=MIIB" "IjANBg", which a reader joins.
func unquoted(text string) string {
	if !strings.HasPrefix(text, `"`) {
		return text
	}
	var inner strings.Builder
	inQuotes := false
	for i := 0; i < len(text); i++ {
		escapes := strings.HasPrefix(text[i:], `\"`) || strings.HasPrefix(text[i:], `\\`)
		switch {
		case text[i] == '"':
			inQuotes = !inQuotes
		case inQuotes && escapes:
			i++
			inner.WriteByte(text[i])
		case inQuotes:
			inner.WriteByte(text[i])
		case text[i] != ' ':
			return text
		}
	}
	if inQuotes || inner.Len() == 0 {
		return text
	}
	return inner.String()
}
