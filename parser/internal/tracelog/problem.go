package tracelog

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

// This file reads the problems that core lists when a provider changes a value during refresh or apply.

// problemBullet starts each problem.
const problemBullet = "      - "

// parseProblem reads one problem: `.name: was cty.StringVal("web"), but now cty.StringVal("WEB")`.
// What a problem does not show stays absent.
func parseProblem(problem string) evidence.Note {
	s := goValueScanner{problem}
	note := evidence.Note{Path: s.path()}
	s.take(": ")
	switch {
	case strings.HasSuffix(s.rest, "was present, but now absent"):
		note.Now = value.Of(value.Null)
	case s.take("was "):
		if was := s.value(0); s.take(", but now ") {
			note.Was, note.Now = was, s.value(0)
		}
	case s.take("new element "):
		if key, isKey := s.quoted(); isKey {
			note.Path, note.Was = note.Path.Child(value.Step{Kind: value.Key, Name: key}), value.Of(value.Missing)
		} else {
			note.OtherElements = true
		}
	case s.take("element "):
		if key, isKey := s.quoted(); isKey {
			note.Path, note.Now = note.Path.Child(value.Step{Kind: value.Key, Name: key}), value.Of(value.Missing)
		} else {
			note.OtherElements = true
		}
	case s.take("inconsistent values for sensitive attribute"):
		note.Sensitive = true
	case s.take("block count changed from "), s.take("block set length changed from "), s.take("length changed from "):
		if _, err := fmt.Sscanf(s.rest, "%d to %d", &note.Resized.Was, &note.Resized.Now); err == nil &&
			note.Resized.Was == 0 {
			note.Was = value.ListOf()
		}
	}
	return note
}

type goValueScanner struct{ rest string }

func (s *goValueScanner) take(literal string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, literal)
	return found
}

// until takes the text before the first of the stop characters.
func (s *goValueScanner) until(stops string) string {
	end := strings.IndexAny(s.rest, stops)
	if end < 0 {
		end = len(s.rest)
	}
	text := s.rest[:end]
	s.rest = s.rest[end:]
	return text
}

func (s *goValueScanner) quoted() (string, bool) {
	unquoted, rest, ok := text.CutQuoted(s.rest)
	s.rest = rest
	return unquoted, ok
}

func (s *goValueScanner) path() (path value.Path) {
	for len(path) < value.MaxDepth {
		if s.take(".") {
			path = append(path, value.Step{Name: s.until(".[:")})
			continue
		}
		if !s.take("[") {
			break
		}
		if key, isKey := s.quoted(); isKey {
			path = append(path, value.Step{Kind: value.Key, Name: key})
		} else if index, err := strconv.Atoi(s.until("]")); err == nil && index >= 0 {
			path = append(path, value.Step{Kind: value.Index, Index: index})
		} else {
			path = append(path, value.Step{Kind: value.SomeIndex})
		}
		s.take("]")
	}
	return path
}
