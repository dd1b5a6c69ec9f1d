package tracelog

import (
	"strings"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// This file reads the lines that say which files a run read and wrote, and what it took from outside them.

// Files is what a log says of the files of its run.
type Files struct {
	// State is the path of the state file that the run read.
	State string
	// Plan is the path to which the run saved its plan, at PlanSaved.
	Plan      string
	PlanSaved framing.Millis
	Workspace string
	// Defaulted holds the root module's variables that took their default. Any other that no file or -var sets came
	// from the environment.
	Defaulted map[string]bool
}

// backendFile reads a line of the local backend.
func (s *stream) backendFile(r record) {
	if path, saves := strings.CutPrefix(r.rest(), "writing plan output to: "); saves {
		files := &s.current().Files
		files.Plan, files.PlanSaved = path, r.Time()
	} else if name, selects := strings.CutPrefix(r.rest(), "requesting state manager for workspace "); selects {
		s.current().Files.Workspace, _, _ = text.CutQuoted(name)
	}
}

// stateRead takes the path from `reading latest snapshot from terraform.tfstate`. Within a walk, that is a file of
// terraform_remote_state.
func (s *stream) stateRead(message string) {
	_, path, reads := strings.Cut(message, " snapshot from ")
	if run := s.current(); reads && run.phase == preparing && run.State.Lineage == "" {
		run.Files.State = path
	}
}

// variableValue counts only the plan's walk, since the walk that validates gives no variable its value.
func (s *stream) variableValue(r record) {
	name, isUnset := strings.CutSuffix(r.rest(), " has no defined value")
	if run := s.current(); isUnset && run.phase == planning {
		if run.Files.Defaulted == nil {
			run.Files.Defaulted = map[string]bool{}
		}
		s.budget.spend(entryCost + len(name))
		run.Files.Defaulted[name] = true
	}
}
