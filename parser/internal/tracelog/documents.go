package tracelog

import (
	"hash/maphash"

	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/planjson"
)

// This file hands the JSON forms of a plan to their reader, and gives each its place among the runs.

var documentSeed = maphash.MakeSeed()

// document makes a plan JSON a run of its own. Whether it is of the same plan as a log beside it is the merge's to say.
func (s *stream) document(text []byte) {
	s.Text = true
	if len(text) > framing.MaxLine {
		s.refusal = framing.ErrLongLine
		return
	}
	// A CI job may print one plan twice, which makes no history.
	hash := maphash.Bytes(documentSeed, text)
	if hash == s.lastDocument {
		return
	}
	s.lastDocument = hash
	plan, err := planjson.Parse(text)
	if err != nil && !planjson.Mentions(text) {
		s.otherJSON = err
		return
	}
	s.budget.spend(len(text))
	s.addPlan(plan, err)
}

// AddPlan takes a saved plan in place of the next log.
func (sc *Scanner) AddPlan(plan *planjson.Plan, path string) {
	sc.Text = true
	sc.newStream(path, "").addPlan(plan, nil)
	sc.files++
}

// addPlan takes a whole plan, or the reason why it cannot be read.
func (s *stream) addPlan(plan *planjson.Plan, err error) {
	working := s.run
	s.begin(s.newRun(framing.Console))
	s.run.JSON, s.run.BadJSON = plan, err
	if err == nil {
		s.run.Tool = plan.Tool
	}
	// Records that follow are no part of it.
	s.run = nil
	if working != nil && working.open() {
		s.run = working
	}
}

// message reads a line of `plan -json`, which stands where the printed plan would.
func (s *stream) message(line []byte) {
	s.Text = true
	if s.messages == nil || planjson.BeginsRun(line) {
		s.messages = &planjson.Messages{}
	}
	planned := s.messages.Plans
	s.budget.spend(objectCost)
	s.messages.Read(line)
	s.errorMessage(line)
	if planned || !s.messages.Plans {
		return
	}
	ownLog := s.run != nil && s.run.Messages == nil && s.run.Text == nil && (s.run.Plans() || s.run.started > 0)
	if !ownLog {
		s.begin(s.newRun(framing.Console))
		s.run.Tool = s.messages.Tool
	}
	s.run.Messages = s.messages
}
