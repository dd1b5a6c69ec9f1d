package framing

import (
	"bytes"
	"regexp"
)

// Terragrunt logs whatever each read of Terraform's pipes returns, so a line that spans two reads becomes
// two lines, each with a prefix. Its text formats do not mark the cut: this file tells it by the two parts.

// pipe is one of the two outputs of one unit's Terraform.
type pipe struct {
	unit   string
	stderr bool
}

// pipeState is what a pipe's next line may continue.
type pipeState struct {
	pipe
	// held is the latest line, which waits for the next one while holding is set. level is its level as a record.
	held    []byte
	level   Level
	holding bool
	// unfiltered is set once a TRACE record has come through. At any other log level Terragrunt drops records
	// but keeps their later lines, which would pass for the rest of the record before.
	unfiltered bool
	// listing is set while Terraform prints a plan's resources.
	listing bool
	// keepsLineEnds is set once a message in the JSON format has held a line end.
	keepsLineEnds bool
}

// Limits on what is held back. A line or a pipe past them is passed on as it comes.
const (
	maxHeld  = 1 << 20
	maxPipes = 4096
)

func (f *framer) stateOf(p pipe) *pipeState {
	if state := f.pipes[p]; state != nil {
		return state
	}
	if len(f.pipeOrder) == maxPipes {
		f.releaseAll()
	}
	if f.pipes == nil {
		f.pipes = map[pipe]*pipeState{}
	}
	state := &pipeState{pipe: p}
	f.pipes[p] = state
	f.pipeOrder = append(f.pipeOrder, state)
	return state
}

// rejoin takes one of Terraform's lines from a text format. level is Console for a line that is no record.
func (f *framer) rejoin(p pipe, level Level, text []byte) {
	state := f.stateOf(p)
	if state.holding && level == Console && state.continuedBy(text) {
		state.held = joinAtCut(state.held, text)
	} else {
		f.release(state)
		state.held = append(state.held[:0], text...)
		state.level = level
		state.holding = true
	}
	if !state.mayContinue() {
		f.release(state)
	}
}

func (f *framer) release(state *pipeState) {
	if !state.holding {
		return
	}
	state.holding = false
	f.emitWrapped(state.pipe, state.level, state.held)
	if cap(state.held) > bufferSize {
		state.held = nil
	}
}

// releaseAll passes on every line that still waits.
func (f *framer) releaseAll() {
	for _, state := range f.pipeOrder {
		if state.keepsLineEnds {
			state.held = stripColour(state.held)
		}
		f.release(state)
	}
	f.pipes = nil
	f.pipeOrder = nil
}

// mayContinue notes what the held line says of the pipe, and reports whether the line is worth holding.
func (s *pipeState) mayContinue() bool {
	if len(s.held) > maxHeld {
		return false
	}
	if s.stderr {
		s.unfiltered = s.unfiltered || s.level == Trace
		return s.unfiltered
	}
	if bytes.HasSuffix(s.held, []byte(" the following actions:")) {
		s.listing = true
		return false
	}
	isSummary := bytes.HasPrefix(s.held, []byte("Plan: ")) && bytes.Contains(s.held, []byte(" to destroy"))
	// In a copy that has lost its indentation, every line would pass for a rest.
	isFlush := bytes.HasPrefix(s.held, []byte("# "))
	if isSummary || isFlush {
		s.listing = false
	}
	return s.listing
}

func (s *pipeState) continuedBy(text []byte) bool {
	if s.stderr {
		return s.recordContinuedBy(text)
	}
	return cutInColour(s.held) || cutInIndentation(s.held, text) || !beginsPlanLine(text)
}

// The least indentation of a heredoc's text, and of its EOT.
const heredocText, heredocEnd = 12, 8

// cutInIndentation tells the blanks before a cut from the only other line of blanks alone: an empty one in a heredoc.
func cutInIndentation(head, rest []byte) bool {
	if len(bytes.TrimLeft(head, " ")) > 0 {
		return false
	}
	return len(head) < heredocText || len(rest)-len(bytes.TrimLeft(rest, " ")) < heredocEnd
}

var (
	// headerStart matches a record's header, or as much of one as a cut leaves.
	headerStart = regexp.MustCompile(`^2(0\d?\d?)?$|^20\d\d-[\d\-T:.+Z]*( \[?[A-Z]*)?$`)
	// laterLine matches how core and go-hclog indent the later lines of a record.
	laterLine = regexp.MustCompile(`^(\t|  | - )`)
)

// problemLine starts each of the problems that core lists below a warning.
var problemLine = []byte("      - ")

func (s *pipeState) recordContinuedBy(text []byte) bool {
	if s.level == Console && headerStart.Match(s.held) {
		return true
	}
	if laterLine.Match(text) || headerStart.Match(text) || new(Line).readRecord(text) {
		return false
	}
	// Terragrunt leaves the header on a record that was cut within it, or after a blank.
	record := Line{Level: s.level}
	if s.level == Console && !record.readRecord(s.held) {
		return bytes.HasPrefix(s.held, problemLine)
	}
	// An error's detail, and the graph that a colon announces, start in the first column.
	announces := bytes.HasSuffix(s.held, []byte(":")) && !bytes.HasPrefix(text, []byte(" "))
	return record.Level != Error && !announces
}

var (
	// planLineStart matches how a line among a plan's resources begins, or as much of that as a cut leaves.
	planLineStart = regexp.MustCompile(`^(  | [#.(]| <=| \+/| ?$|[-+.]/[-+.] |[-+](/[-+]?)?$|}$|Plan: |P(l(an?:?)?)?$)`)
	// planLineRest matches what stands after blanks, but never first in a line.
	planLineRest = regexp.MustCompile(`^( +=( |$)| # (forces|whitespace)| \((known|sensitive|write-only|deposed))`)
)

func beginsPlanLine(text []byte) bool { return planLineStart.Match(text) && !planLineRest.Match(text) }

// cutReset is what stripColour leaves of the reset that Terragrunt adds, where that follows half a sequence.
var cutReset = []byte("[0m")

var sequenceRest = regexp.MustCompile(`^\[?[\d;]*m`)

func cutInColour(head []byte) bool {
	return bytes.HasSuffix(head, cutReset) || bytes.HasSuffix(head, []byte{escape})
}

// joinAtCut puts two parts together, without the halves of a colour sequence that the cut fell in.
func joinAtCut(head, rest []byte) []byte {
	if cutInColour(head) {
		head = bytes.TrimSuffix(bytes.TrimSuffix(head, cutReset), []byte{escape})
		rest = rest[len(sequenceRest.Find(rest)):]
	}
	return append(head, rest...)
}
