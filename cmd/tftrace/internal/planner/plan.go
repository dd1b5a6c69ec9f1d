package planner

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/parser"
)

// Plan is one plan, as it was recorded and as it was read. Both hold secrets.
type Plan struct {
	Run       *evidence.Run
	Recording []byte

	options parser.Options
	// copyRoot is the root of the temporary copy that stood for dir, if the plan was made in one.
	copyRoot, dir string
	secrets       []string
	invocation    terraform.Invocation
}

// Read reads a recording after the history.
func Read(options parser.Options, recording []byte, history ...parser.Log) (*Plan, error) {
	plan := &Plan{Recording: recording, options: options}
	run, err := plan.After(history...)
	if err != nil {
		return nil, err
	}
	plan.Run = run
	return plan, nil
}

// Log returns the plan as history for another.
func (p *Plan) Log() parser.Log { return parser.Log{Reader: bytes.NewReader(p.Recording)} }

// After reads the plan anew, with this history. Alone, a plan keeps no values of the objects that it does not change.
// As history, it keeps those of each object that the later plan changes.
func (p *Plan) After(history ...parser.Log) (*evidence.Run, error) {
	run, err := Parse(p.options, append(slices.Clip(history), p.Log())...)
	if err != nil {
		return nil, err
	}
	return p.asUsers(run), nil
}

// asUsers names the user's files where a run names those of the copy. Its values never do: see relocate.go.
func (p *Plan) asUsers(run *evidence.Run) *evidence.Run {
	if p.copyRoot == "" {
		return run
	}
	run.Dir = p.dir
	run.Secrets = append(run.Secrets, p.secrets...)
	for i, option := range run.VariableOptions {
		run.VariableOptions[i].File = withoutRoot(option.File, p.copyRoot, p.dir)
	}
	InUnit(run, p.invocation)
	for _, texts := range [][]string{run.Errors, run.Warnings} {
		for i, text := range texts {
			texts[i] = withoutRoot(text, p.copyRoot, p.dir)
		}
	}
	return run
}

// Record parses a recording as record writes it, after the history, so that its secrets never reach the disk.
func Record(options parser.Options, history []parser.Log, record func(io.Writer) error) ([]parser.Run, error) {
	recording, sink := io.Pipe()
	recorded := make(chan error)
	go func() {
		err := record(sink)
		sink.CloseWithError(err)
		recorded <- err
	}()
	runs, parseErr := parse(options, append(slices.Clip(history), parser.Log{Reader: recording}))
	// The plan must run to its end even if the parser gave up. The recorder's error arrives below.
	_, _ = io.Copy(io.Discard, recording)
	return runs, cmp.Or(<-recorded, parseErr)
}

// Parse returns the last plan in the logs.
func Parse(options parser.Options, logs ...parser.Log) (*evidence.Run, error) {
	runs, err := parse(options, logs)
	if err != nil {
		return nil, err
	}
	return lastOf(runs), nil
}

func parse(options parser.Options, logs []parser.Log) ([]parser.Run, error) {
	runs, err := parser.Parse(options, logs...)
	if err != nil {
		return nil, redact.Unreadable(err)
	}
	return runs, nil
}

// lastOf skips the plans of other units or states, which a history may hold.
func lastOf(runs []parser.Run) *evidence.Run {
	open := func(run parser.Run) *evidence.Run { return evidence.Open(evidence.Handle(run)) }
	return open(slices.MaxFunc(runs, func(a, b parser.Run) int { return open(a).Position - open(b).Position }))
}

// Runs returns a run in the form that report.Build takes.
func Runs(run *evidence.Run) []parser.Run { return []parser.Run{parser.Run(evidence.Seal(run))} }

// Failure returns why a plan did not finish, or nil. The error is in Terraform's words, and may hold secrets.
func Failure(run *evidence.Run) error {
	switch {
	case len(run.Errors) > 0:
		return errors.New(run.Errors[0])
	case run.Incomplete:
		return errors.New("the plan did not finish")
	default:
		return nil
	}
}
