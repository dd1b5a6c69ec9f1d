package framing

import "bytes"

// Prefix is a sample of what a CI system or wrapper puts before each line. Its words that hold a
// digit (times, line and stream numbers) stand for any word.
type Prefix []byte

const (
	blanks = " \t"
	digits = "0123456789"
)

// Strip returns the line without the prefix. A line that does not fit comes back whole.
func (p Prefix) Strip(line []byte) (rest []byte, fits bool) {
	sample := []byte(p)
	rest = line
	for len(bytes.TrimLeft(sample, blanks)) > 0 {
		var want, got []byte
		want, sample = cutWord(sample)
		if len(sample) == 0 {
			return stripAttached(want, bytes.TrimLeft(rest, blanks), line)
		}
		got, rest = cutWord(rest)
		if !wordFits(want, got) {
			return line, false
		}
	}
	// An empty line has often lost the blanks that end the prefix.
	if len(rest) == 0 {
		return rest, true
	}
	rest, fits = bytes.CutPrefix(rest, sample)
	if !fits {
		return line, false
	}
	return rest, true
}

func wordFits(want, got []byte) bool {
	return bytes.Equal(want, got) || (len(got) > 0 && bytes.ContainsAny(want, digits))
}

// leads reports whether the line starts with the prefix, digit for digit.
func (p Prefix) leads(line []byte) bool {
	if len(p) == 0 || len(line) < len(p) {
		return false
	}
	for i, c := range p {
		fits := c == line[i] || (isDigit(c) && isDigit(line[i]))
		if !fits {
			return false
		}
	}
	return true
}

func cutWord(text []byte) (word, rest []byte) {
	text = bytes.TrimLeft(text, blanks)
	if end := bytes.IndexAny(text, blanks); end >= 0 {
		return text[:end], text[end:]
	}
	return text, nil
}

// stripAttached matches a last word that no blank parts from the line, so only its numbers may vary.
func stripAttached(want, rest, line []byte) ([]byte, bool) {
	for len(want) > 0 {
		switch {
		case len(rest) > 0 && isDigit(want[0]) && isDigit(rest[0]):
			want, rest = bytes.TrimLeft(want, digits), bytes.TrimLeft(rest, digits)
		case len(rest) > 0 && want[0] == rest[0]:
			want, rest = want[1:], rest[1:]
		default:
			return line, false
		}
	}
	return rest, true
}
