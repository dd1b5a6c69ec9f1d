package tracelog

import (
	"bytes"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// This file reads core's warnings about a provider's answers. Each has a first line and a list of problems.

// maxNotes bounds the problems kept for one object.
const maxNotes = 1000

// unexpectedValue reads what a provider changed during refresh or apply.
func (s *stream) unexpectedValue(r record, text string) {
	addr, isRefresh := strings.CutSuffix(text, " during refresh.")
	// At WARN a run has no banner, so only this line shows that a new one has begun.
	if s.run != nil {
		ended := s.run.completed > 0 && !s.run.open()
		refreshAfterApply := s.run.Applies() && isRefresh
		if ended || refreshAfterApply {
			s.begin(s.newRun(framing.Warn))
		}
	}
	run := s.current()
	var notes *[]evidence.Note
	if isRefresh {
		notes = &run.object(address.Instance(addr), "").RefreshNotes
	} else if addr, tolerated := toleratedFor(text); tolerated {
		run.phase = applying
		notes = &run.object(addr, "").ApplyNotes
	}
	s.readProblems(r, func(problem []byte) {
		if notes != nil && len(*notes) < maxNotes {
			*notes = append(*notes, parseProblem(string(problem)))
		}
	})
}

// invalidPlan is logged for clean resources too. All that it shows is which values are the provider's own defaults,
// and which blocks it does not plan.
func (s *stream) invalidPlan(r record, text string) {
	addr, tolerated := toleratedFor(text)
	if !tolerated {
		return
	}
	object, _ := s.subject(string(addr))
	s.readProblems(r, func(problem []byte) {
		if bytes.HasSuffix(problem, []byte(" for a non-computed attribute")) && len(object.Defaulted) < maxNotes {
			object.Defaulted = append(object.Defaulted, parseProblem(string(problem)).Path)
		}
		if bytes.Contains(problem, []byte(": block count in plan (0) ")) && len(object.BlocksLeftOut) < maxNotes {
			object.BlocksLeftOut = append(object.BlocksLeftOut, parseProblem(string(problem)).Path)
		}
	})
}

func toleratedFor(text string) (address.Instance, bool) {
	end := strings.LastIndex(text, ", but we are tolerating")
	return address.Instance(text[:max(end, 0)]), end > 0
}

// readProblems takes the problems that a JSON record holds, or those on the lines after a text record.
func (s *stream) readProblems(r record, take func(problem []byte)) {
	s.takeProblem = take
	_, problems, _ := strings.Cut(r.lines(), "\n")
	for line := range strings.Lines(problems) {
		s.problem([]byte(strings.TrimSuffix(line, "\n")))
	}
}

// problem takes a line of the warning that is being read, and reports whether it was one.
func (s *stream) problem(text []byte) bool {
	if s.takeProblem == nil {
		return false
	}
	if problem, isProblem := bytes.CutPrefix(text, []byte(problemBullet)); isProblem {
		s.budget.spend(2*entryCost + len(problem))
		s.takeProblem(bytes.TrimRight(problem, " "))
	} else if !bytes.HasPrefix(text, []byte("    The following problems")) {
		s.takeProblem = nil
	}
	return s.takeProblem != nil
}
