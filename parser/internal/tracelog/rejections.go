package tracelog

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// This file reads the errors in which core blames a provider during an apply. The log has a line for each:
//
//	[ERROR] vertex "a.b" error: Provider produced inconsistent result after apply
//
// Only the printed error says what differs:
//
//	Error: Provider produced inconsistent result after apply
//
//	When applying changes to a.b, provider "provider[\"h/n/a\"]" produced an
//	unexpected new value: .method: was cty.StringVal("post"), but now
//	cty.StringVal("POST").

// Rejection is a rejected object, with the times between which its ApplyResourceChange call lies.
type Rejection struct {
	evidence.Rejection
	Began, Ended framing.Millis
}

// rejections is what a run's lines have said of its rejected objects so far.
type rejections struct {
	// began and stored are when core began to apply each object, and when it first stored the result.
	began, stored map[address.Instance]framing.Millis
	byAddress     map[address.Instance]*Rejection
	printed       []*printedError
}

// printedError is the paragraph below an error's summary, with its lines joined again.
type printedError struct {
	kind   evidence.RejectionKind
	detail []byte
	// margin counts the characters before each line: a box, an indent, or a CI job's timestamp.
	margin int
}

// maxDetail bounds the text of one error. The values in the rest of it are skipped.
const maxDetail = 1 << 20

func rejectionKindOf(summary string) (evidence.RejectionKind, bool) {
	for kind, known := range evidence.RejectionSummaries {
		if strings.HasPrefix(summary, known) {
			return kind, true
		}
	}
	return "", false
}

func (s *stream) applyBegins(r record) {
	run := s.current()
	if run.rejections.began == nil {
		run.rejections.began = map[address.Instance]framing.Millis{}
		run.rejections.stored = map[address.Instance]framing.Millis{}
	}
	s.budget.spend(2*entryCost + len(r.head))
	addr := address.Instance(r.rest())
	run.rejections.began[addr], run.rejections.stored[addr] = r.Time(), 0
}

// resultStored comes sooner after the call than the error, which waits for the state file to be written.
func (s *stream) resultStored(r record) {
	if s.run == nil || s.run.rejections.stored == nil {
		return
	}
	addr := address.Instance(r.rest())
	if at, began := s.run.rejections.stored[addr]; began && at == 0 {
		s.run.rejections.stored[addr] = r.Time()
	}
}

// loggedRejection takes the summary of any error that the log has for an object.
func (r *Run) loggedRejection(addr address.Instance, summary string, at framing.Millis) {
	if kind, rejects := rejectionKindOf(summary); rejects && r.phase == applying {
		rejection := r.rejection(addr, kind)
		rejection.Began, rejection.Ended = r.rejections.began[addr], cmp.Or(r.rejections.stored[addr], at)
		r.object(addr, "").ApplyRejected = kind != evidence.InconsistentFinalPlan
	}
}

func (r *Run) rejection(addr address.Instance, kind evidence.RejectionKind) *Rejection {
	if r.rejections.byAddress == nil {
		r.rejections.byAddress = map[address.Instance]*Rejection{}
	}
	rejection := r.rejections.byAddress[addr]
	if rejection == nil {
		r.budget.spend(objectCost + len(addr))
		rejection = &Rejection{}
		rejection.Address, rejection.Kind = addr, kind
		r.rejections.byAddress[addr] = rejection
		r.Rejected = append(r.Rejected, rejection)
	}
	return rejection
}

// errorLine reads a console line that may be part of such an error.
func (s *stream) errorLine(line []byte) {
	// A bar marks a line of a record's field. A provider's may quote anything, and an acceptance test's has its error.
	quoted := bytes.HasPrefix(line, []byte("  | ")) && (s.test == nil || !s.test.failing)
	if quoted || s.text.InResource() || (s.printedError == nil && !bytes.Contains(line, []byte("Error: Provider "))) {
		return
	}
	if e := s.printedError; e != nil && len(e.detail) > 0 {
		s.detailLine(line)
	} else if _, summary, isError := bytes.Cut(line, []byte("Error: ")); isError {
		s.printedError = nil
		if kind, rejects := rejectionKindOf(string(summary)); rejects {
			s.printedError = s.addPrintedError(kind)
		}
	} else if at := opensDetail.FindIndex(line); at != nil {
		e.margin = utf8.RuneCount(line[:at[0]])
		s.detailLine(line)
	}
}

// detailLine adds a line to the error's paragraph, or ends it.
func (s *stream) detailLine(line []byte) {
	e := s.printedError
	for range e.margin {
		_, size := utf8.DecodeRune(line)
		line = line[size:]
	}
	words := bytes.TrimSpace(line)
	if len(words) == 0 || bytes.HasPrefix(words, []byte("This is a bug in")) || len(e.detail) > maxDetail {
		s.printedError = nil
		return
	}
	s.budget.spend(len(words))
	e.detail = append(append(e.detail, words...), ' ')
}

// errorMessage reads a message of `apply -json`.
func (s *stream) errorMessage(line []byte) {
	if !bytes.Contains(line, []byte(`"Provider `)) {
		return
	}
	if kind, rejects := rejectionKindOf(gjson.GetBytes(line, "diagnostic.summary").Str); rejects {
		detail, _, _ := strings.Cut(gjson.GetBytes(line, "diagnostic.detail").Str, "\n\n")
		s.budget.spend(len(detail))
		s.addPrintedError(kind).detail = []byte(detail)
	}
}

// addPrintedError gives an error to the apply that printed it. Without a log, the error is the only sign of that apply.
func (s *stream) addPrintedError(kind evidence.RejectionKind) *printedError {
	run := s.run
	// The log may be a file of its own, and an acceptance test runs `show` before it logs the error.
	if run == nil || run.Level == framing.Console || run.idle() {
		run = cmp.Or(s.lastLoggedRejection(), run)
	}
	if run == nil {
		run = s.newRun(framing.Console)
		s.begin(run)
	}
	run.phase, run.applyFailed = applying, true
	printed := &printedError{kind: kind}
	s.budget.spend(entryCost)
	run.rejections.printed = append(run.rejections.printed, printed)
	return printed
}

// lastLoggedRejection returns the last plan or apply that has a log, if core rejected an answer in it.
func (s *stream) lastLoggedRejection() *Run {
	for _, run := range slices.Backward(s.Units[s.unit]) {
		switch {
		case len(run.Rejected) > 0:
			return run
		case run.Level != framing.Console && !run.idle():
			return nil
		}
	}
	return nil
}

const (
	detailOpening = `(?:When applying changes to|When expanding the plan for|After the apply operation,)`
	quotedText    = `"(?:[^"\\]|\\.)*"`
	addressName   = `[\pL\pN_-]+`
	addressKey    = `(?:\[(?:\d+|` + quotedText + `)\])?`
)

var (
	opensDetail = regexp.MustCompile(detailOpening)
	// detailParts finds the address, the provider and the problem.
	detailParts = regexp.MustCompile(detailOpening + ` (?:the provider still indicated an unknown value for )?` +
		`((?:module\.` + addressName + addressKey + `\.)*` + addressName + `\.` + addressName + addressKey + `)` +
		`(?:[^"]*, provider (` + quotedText + `) (?:produced an \w+ new value(?::| for) ?)?)?(.*)`)
	providerAddress = regexp.MustCompile(`[\w.:-]+/[\w-]+/[\w-]+`)
)

// finishRejections joins the printed errors with the logged ones.
func (r *Run) finishRejections() {
	type problemKey struct {
		address.Instance
		problem string
	}
	// A CI job may print an error twice.
	seen := map[problemKey]bool{}
	for _, printed := range r.rejections.printed {
		parts := detailParts.FindStringSubmatch(string(printed.detail))
		if parts == nil {
			continue
		}
		rejection := r.rejection(address.Instance(parts[1]), printed.kind)
		rejection.Provider = cmp.Or(address.Provider(providerAddress.FindString(parts[2])), rejection.Provider)
		if key := (problemKey{rejection.Address, parts[3]}); !seen[key] && len(rejection.Problems) < maxNotes {
			seen[key] = true
			rejection.Problems = append(rejection.Problems, problemOf(printed.kind, parts[3]))
		}
	}
	for _, rejection := range r.Rejected {
		rejection.Provider = cmp.Or(r.ProviderOf(rejection.Address), rejection.Provider)
	}
	slices.SortFunc(r.Rejected, func(a, b *Rejection) int { return address.Compare(a.Address, b.Address) })
	r.rejections = rejections{}
	r.consoleErrors = slices.DeleteFunc(r.consoleErrors, func(summary string) bool {
		_, rejects := rejectionKindOf(summary)
		return rejects && len(r.Rejected) > 0
	})
}

func problemOf(kind evidence.RejectionKind, sentence string) evidence.Problem {
	if kind == evidence.InvalidResult {
		// The path follows the address at once, as in `a.b.revision. All values must be known`.
		written, _, _ := strings.Cut(sentence, ". ")
		s := goValueScanner{written}
		note := evidence.Note{Path: s.path(), Now: value.Of(value.Unknown)}
		return evidence.Problem{Note: note, Words: "still unknown"}
	}
	sentence = strings.TrimSuffix(strings.TrimSpace(sentence), ".")
	s := goValueScanner{sentence}
	s.path()
	s.take(": ")
	return evidence.Problem{Note: parseProblem(sentence), Words: withoutGoValues(s.rest)}
}

// withoutGoValues replaces each value in Go syntax, with its methods. One that is cut off ends the text.
func withoutGoValues(sentence string) string {
	var kept strings.Builder
	for {
		before, after, found := strings.Cut(sentence, "cty.")
		kept.WriteString(before)
		if !found {
			return kept.String()
		}
		kept.WriteString(redact.Placeholder)
		s := goValueScanner{after}
		for more := true; more; more = s.take(".") {
			if s.until("(,. "); s.take("(") {
				s.closeCall()
			}
		}
		sentence = s.rest
	}
}
