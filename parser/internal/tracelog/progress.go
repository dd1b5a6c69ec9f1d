package tracelog

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// This file reads the lines that say where a run begins, how far it has got and how it ends.

// refuseBareReturns checks a record that opens a log or a recording, since all that follows would be a part of it.
func (s *stream) refuseBareReturns(opening record) {
	if bytes.IndexByte(opening.head, '\r') >= 0 {
		s.refusal = errors.New("its lines end in a carriage return alone: convert it with `tr '\\r' '\\n'`")
	}
}

func banner(name string) func(*stream, record) {
	return func(s *stream, r record) {
		s.refuseBareReturns(r)
		s.pending = s.newRun(framing.Info)
		if r.IsJSON() {
			s.pending.Level = framing.Trace
		}
		s.pending.Began = r.Time()
		version, _, _ := strings.Cut(r.rest(), " ")
		s.pending.Tool = evidence.Tool{Name: name, Version: version}
		s.pending.Terragrunt = r.Terragrunt
	}
}

// globalOptions reads the only line that has -chdir.
func (s *stream) globalOptions(r record) {
	args := text.QuotedList(r.rest())
	for _, arg := range args[min(1, len(args)):] {
		if dir, isChdir := strings.CutPrefix(arg, "-chdir="); isChdir && s.pending != nil {
			s.pending.Chdir = dir
		} else if !strings.HasPrefix(arg, "-") {
			return
		}
	}
}

// maxCommands bounds the commands that an error lists.
const maxCommands = 10

func (s *stream) arguments(r record) {
	args := text.QuotedList(r.rest())
	if len(args) == 0 {
		return
	}
	command := args[0]
	if command == "version" && slices.Contains(args, "-version") {
		s.VersionChecked = true
	}
	if len(s.Commands) < maxCommands && !slices.Contains(s.Commands, command) && isWord(command) {
		s.Commands = append(s.Commands, command)
	}
	if s.pending == nil {
		return
	}
	// Before 0.15 a provisioner runs as a second process of the same program, and logs its own banner.
	if command == "internal-plugin" {
		s.pending = nil
		s.Total--
		return
	}
	s.pending.Command = command
	s.pending.destroyRequested = command == "destroy"
	s.budget.spend(len(r.head))
	s.pending.readOptions(args[1:])
	// Another unit's `version` or `output` must not take the rest of a plan's lines.
	mayPlan := command == "plan" || command == "apply" || command == "destroy"
	if mayPlan || s.run == nil || !s.run.open() {
		s.promote()
	} else {
		s.pending = nil
	}
}

func isWord(text string) bool {
	return text != "" && len(text) < 20 && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz-") == ""
}

func (r *Run) readOptions(args []string) {
	for i, arg := range args {
		name, option, attached := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !strings.HasPrefix(arg, "-") {
			continue
		}
		isOff := attached && (option == "false" || option == "0")
		if !attached && i+1 < len(args) {
			option = args[i+1]
		}
		switch name {
		case "target":
			r.Targeted = true
			r.Targets = append(r.Targets, typedAddress(option))
		case "exclude", "target-file", "exclude-file":
			r.Targeted = true
		case "destroy":
			r.destroyRequested = !isOff
		case "invoke":
			r.Targeted = true
			r.addStateChange(evidence.Invoked, typedAddress(option), "")
		case "replace":
			r.requested = append(r.requested, typedAddress(option))
		case "refresh":
			r.skipRefresh = isOff
		case "refresh-only":
			r.RefreshOnly = !isOff
		case "var":
			if r.Variables == nil {
				r.Variables = map[string]string{}
			}
			variable, assigned, _ := strings.Cut(option, "=")
			r.Variables[variable] = assigned
			r.VariableOptions = append(r.VariableOptions, evidence.VariableOption{Name: strings.TrimSpace(variable)})
		case "var-file":
			r.VariableOptions = append(r.VariableOptions, evidence.VariableOption{File: option})
		}
	}
}

// typedAddress normalises an address to NFC, as Terraform does with each that it reads.
func typedAddress(text string) address.Instance { return address.Instance(norm.NFC.String(text)) }

// asking shows that the plan is whole, when an apply asks whether to go on with it.
func (s *stream) asking(r record) {
	if run := s.current(); run.Walked && strings.HasPrefix(strings.TrimPrefix(r.rest(), `"\n`), "Do you ") {
		run.Finished = true
	}
}

func (s *stream) operation(r record) {
	switch r.rest() {
	case "starting Plan operation", "starting Apply operation":
		if s.pending != nil && (s.run == nil || s.run.started > 0) {
			s.promote()
		}
		s.current().started++
	case "plan operation completed":
		s.current().completed++
		s.run.Finished = true
	case "apply calling Apply":
		s.current().beginApply()
	default:
		s.backendFile(r)
	}
}

func (s *stream) remote(record) { s.current().Remote = true }

func (s *stream) walk(r record) {
	run := s.current()
	switch r.rest() {
	case "walkRefresh":
		run.phase = refreshing
	case "walkPlan":
		run.Walked = true
		run.phase = planning
	case "walkPlanDestroy":
		// A whole normal plan comes first, and does not count.
		run.Walked, run.Destroy = true, true
		run.phase = planning
		run.Finished, run.Empty = false, false
		for _, object := range run.Objects {
			object.Action, object.inApplyGraph = evidence.Undecided, evidence.Undecided
			object.Planning = 0
		}
		run.StateChanges = nil
		run.Calls = slices.DeleteFunc(run.Calls, func(call *Call) bool { return call.RPC == recording.PlanChange })
	case "walkApply", "walkDestroy":
		run.beginApply()
	}
}

func (r *Run) beginApply() {
	r.Finished = true
	r.phase = applying
}

func (s *stream) checkGraph(record) {
	run := s.current()
	run.phase = checking
	// At DEBUG the changed set is yet to come, in the graph's own lines.
	run.Finished = run.Finished || run.Level == framing.Trace
}

func (s *stream) nothingPlanned(record) {
	run := s.current()
	run.Empty, run.Finished = true, true
}

func (s *stream) planFailed(record) { s.current().Failed = true }

func (s *stream) interrupted(record) { s.fail("the run was interrupted") }

func (s *stream) vertexError(r record) {
	if r.Level != framing.Error {
		return
	}
	vertex, rest, _ := text.CutQuoted(r.rest())
	addr, _ := address.Cut(vertex)
	if summary, isError := strings.CutPrefix(rest, " error: "); isError {
		s.fail(string(addr.Config()) + ": " + summary)
		s.noteFailedApply(addr)
		s.run.loggedRejection(addr, summary, r.Time())
	}
}

// noteFailedApply takes the vertex of an error, which may be no resource.
func (s *stream) noteFailedApply(addr address.Instance) {
	if object := s.run.byKey[evidence.Key{Address: addr}]; object != nil && s.run.phase == applying {
		object.FailedToApply = true
	}
}

// evalError keeps only the summary: what follows it is a diagnostic's detail, which may quote values.
func (s *stream) evalError(r record) {
	if r.Level != framing.Error {
		return
	}
	if _, text, isError := strings.Cut(r.rest(), ", err: "); isError {
		summary, _, _ := strings.Cut(text, ": ")
		s.fail(summary)
	}
}

func (s *stream) fail(text string) {
	if run := s.current(); run.phase == applying {
		run.applyFailed = true
	} else {
		run.Failed = true
		run.Errors = addError(run.Errors, text)
	}
}

func (s *stream) stateFile(r record) {
	rest := r.rest()
	s.stateRead(rest)
	if _, snapshot, found := strings.Cut(rest, "with lineage "); found && s.current().State.Lineage == "" {
		// Later ones are of terraform_remote_state, or of the snapshot that an apply writes.
		lineage, serial, _ := text.CutQuoted(snapshot)
		s.run.State = evidence.StateID{Lineage: lineage, Serial: strings.TrimPrefix(serial, " serial ")}
	}
	verb, locked, _ := strings.Cut(rest, " ")
	path, _, _ := strings.Cut(locked, " using ")
	if verb == "locking" || verb == "unlocking" {
		// Objects keep the slice that they were given, so it is never changed in place.
		s.locks = slices.DeleteFunc(slices.Clone(s.locks), func(held string) bool { return held == path })
	}
	if verb == "locking" && len(s.locks) < maxRuns {
		s.locks = append(s.locks, path)
		s.current().StatePath = path
	}
}
