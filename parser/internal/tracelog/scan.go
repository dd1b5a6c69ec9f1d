// Package tracelog turns the lines of a log into runs. It keeps what the lines say and never the lines.
package tracelog

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/tftrace/tftrace/parser/internal/apilog"
	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/planjson"
	"github.com/tftrace/tftrace/parser/internal/plantext"
)

// maxRuns bounds the plans and applies that are kept of one state; older ones are no use as history.
const maxRuns = 40

// Scanner gathers the runs of any number of logs.
type Scanner struct {
	// Units holds each Terragrunt unit's plans and applies, oldest first. Other logs have the unit "".
	Units map[string][]*Run
	// Total counts the runs of any command, and Commands names them.
	Total    int
	Commands []string
	// Overwritten holds the dump files that two requests named.
	Overwritten map[DumpName]bool
	// Text, Records and ProviderRecords say what kinds of line the input had.
	Text, Records, ProviderRecords bool
	// OldLayout is set when it had a change as Terraform printed it before 0.12.
	OldLayout bool
	// BareReturns is set when it had a resource in lines that end in a carriage return alone.
	BareReturns bool
	// VersionChecked is set when a wrapper asked for the version between runs, as Terragrunt does.
	VersionChecked bool
	// TerragruntStderr is set when Terragrunt passed on lines of Terraform's standard error that are no records.
	TerragruntStderr bool
	// CutOff is set when a compressed log ends early.
	CutOff bool

	tests    []*acceptanceTest
	writers  map[DumpName]*Call
	budget   budget
	apiStore apilog.Store
	files    int
	recorded int
	refusal  error
	stack    stack
	// lost is set when some of Terragrunt's records could not be read.
	lost bool
	// otherJSON says what a JSON document in the current file is instead of a plan.
	otherJSON error
}

// NewScanner returns a Scanner that has read nothing.
func NewScanner() *Scanner {
	return &Scanner{Units: map[string][]*Run{}, Overwritten: map[DumpName]bool{}, writers: map[DumpName]*Call{}}
}

// stream is the lines of one unit in one file.
type stream struct {
	*Scanner
	path, unit string
	// run takes the lines. pending has shown its banner, but not yet its command.
	run, pending *Run
	text         plantext.Reader
	api          apilog.Reader
	recording    *Recording
	locks        []string
	messages     *planjson.Messages
	// test is the acceptance test that is running, and printedError the error that is being read.
	test         *acceptanceTest
	printedError *printedError
	// lastDocument is a hash of the latest plan JSON.
	lastDocument uint64
	// takeProblem is set while a warning's list of problems is being read.
	takeProblem func(problem []byte)
}

// refusing ends the read as soon as the scanner has refused the input.
type refusing struct {
	io.Reader
	scanner *Scanner
}

func (r refusing) Read(buffer []byte) (int, error) {
	if err := r.scanner.refused(); err != nil {
		return 0, err
	}
	return r.Reader.Read(buffer)
}

// Read takes the next log. A run does not continue from one log into the next.
func (sc *Scanner) Read(log io.Reader, path string) error {
	streams := map[string]*stream{}
	var s *stream
	runsBefore := sc.Total
	defer func() { sc.files++ }()
	sc.otherJSON = nil
	err := framing.Scan(refusing{log, sc}, func(line *framing.Line) {
		// A compressed buffer can hold far more than the budget.
		if sc.refused() != nil {
			return
		}
		if s == nil || s.unit != line.Unit {
			if streams[line.Unit] == nil {
				streams[line.Unit] = sc.newStream(path, line.Unit)
			}
			s = streams[line.Unit]
		}
		s.read(line)
	})
	for _, s := range streams {
		s.text.Close()
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		sc.CutOff = true
		err = nil
	}
	if sc.Total == runsBefore {
		err = cmp.Or(err, sc.otherJSON)
	}
	return cmp.Or(sc.refused(), err)
}

func (sc *Scanner) newStream(path, unit string) *stream {
	sc.budget.spend(runCost + len(unit))
	s := &stream{Scanner: sc, path: path, unit: unit}
	s.text.Begin = s.beginText
	s.text.Spend = sc.budget.spend
	s.api = apilog.Reader{Store: &sc.apiStore, Target: s.apiLog}
	return s
}

// Finish completes the runs, after the last log.
func (sc *Scanner) Finish() {
	sc.separateTests()
	for unit, runs := range sc.Units {
		runs = slices.DeleteFunc(joinInterleaved(runs), func(run *Run) bool {
			return !run.Plans() && !run.Applies() && run.Command != "apply"
		})
		for _, run := range runs {
			run.Total = sc.Total
			run.finish()
		}
		sc.keep(unit, runs)
	}
	sc.separateUnlabelled()
	sc.markLosses()
}

func (s *stream) read(line *framing.Line) {
	if line.Level != framing.Trace && s.api.Line(line) {
		return
	}
	switch {
	case line.Level > framing.Info:
		// Nearly every line is such a record.
	case line.Document != nil:
		s.document(line.Document)
		return
	case line.Level == framing.Console && line.Terragrunt && bytes.HasPrefix(line.Head, []byte(`{"format_version":`)):
		s.document(line.Head)
		return
	case line.IsJSON() && planjson.IsMessage(line.JSON()):
		s.message(line.JSON())
		return
	case line.Level == framing.Console && planjson.IsMessage(line.Head):
		// Saved again with its keys in another order, a message does not look like a record.
		s.message(line.Head)
		return
	case line.Level == framing.Console:
		s.console(line)
		return
	}
	s.Records = true
	s.takeProblem = nil
	head, from := line.Head, core
	if message, isProvider := cutProviderLogger(head); isProvider {
		head, from = message, provider
		s.ProviderRecords = true
	} else if message, isSDK := cutSDKLogger(head); isSDK {
		head, from = message, provider
		s.ProviderRecords = true
	} else if s.run != nil && line.Level > s.run.Level && !line.IsJSON() && !startsWithLauncher(head) {
		s.run.Level = line.Level
	}
	if len(head) == 0 {
		return
	}
	for _, f := range formsOf(line, from)[head[0]] {
		if f.starts(head) && f.fits(line) {
			f.read(s, record{line, head, len(f.prefix)})
			return
		}
	}
	if from == core && s.run != nil && s.run.phase == applying && s.run.Level == framing.Debug {
		s.applyStep(head)
	}
}

// cutProviderLogger takes `provider.terraform-provider-aws_v5.0.0: ` off a text record.
func cutProviderLogger(head []byte) ([]byte, bool) {
	if len(head) == 0 || head[0] != 'p' {
		return nil, false
	}
	// Comparing with a constant takes no call, and most lines of a log come here.
	const current, old = "provider.", "plugin."
	if len(head) < len(current) || (string(head[:len(current)]) != current && string(head[:len(old)]) != old) {
		return nil, false
	}
	colon := bytes.IndexByte(head, ':')
	return head[min(colon+2, len(head)):], colon >= 0
}

// startsWithLauncher reports whether a record is go-plugin's own, whose level follows the providers' and not core's.
func startsWithLauncher(head []byte) bool {
	return bytes.HasPrefix(head, []byte("provider: ")) || bytes.HasPrefix(head, []byte("plugin: "))
}

// current returns the run that takes the lines, and begins one for a log without a banner.
func (s *stream) current() *Run {
	if s.run == nil && s.pending != nil {
		s.promote()
	} else if s.run == nil {
		s.begin(s.newRun(framing.Warn))
	}
	return s.run
}

func (s *stream) newRun(level framing.Level) *Run {
	s.Total++
	run := &Run{LogPath: s.path, File: s.files, Level: level, Recording: s.recording, budget: &s.budget}
	s.budget.spend(runCost)
	run.Unit, run.test = s.unit, s.test
	run.Position = s.Total
	return run
}

func (s *stream) promote() {
	s.text.NewRun()
	s.begin(s.pending)
	s.pending = nil
}

func (s *stream) begin(run *Run) {
	runs := s.Units[s.unit]
	if last := len(runs) - 1; last >= 0 && runs[last].idle() {
		runs = runs[:last]
	}
	// Unlabelled runs may each be of another unit. The budget bounds them.
	mayBeUnits := s.unit == "" && (s.stack.several() || run.Level == framing.Console)
	if oldest := len(runs) - maxRuns; oldest >= 0 && !mayBeUnits {
		if slices.ContainsFunc(runs[oldest+1:], runs[oldest].isReplacedBy) {
			runs = slices.Delete(runs, oldest, oldest+1)
		}
	}
	s.run = run
	s.Units[s.unit] = append(runs, run)
}

// idle reports whether the run has shown no sign of a plan or an apply, as `init` and `version` do not.
func (r *Run) idle() bool { return !r.Plans() && !r.Applies() && r.started == 0 && r.completed == 0 }

// isReplacedBy is a quick test that a later run planned all of the same state, so that the earlier need not be kept.
func (r *Run) isReplacedBy(later *Run) bool {
	sameObjects := len(r.Objects) == 0 || later.byKey[r.Objects[0].Key()] != nil
	sameArguments := r.Chdir == later.Chdir && slices.Equal(r.VariableOptions, later.VariableOptions)
	sameState := r.State.Lineage == later.State.Lineage && (r.State.Lineage != "" || (sameObjects && sameArguments))
	return sameState && later.Walked && !later.Targeted && !later.RefreshOnly
}
