package recorder

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// This file records a plan that another program has asked for. That program reads Terraform's own output, so no call
// is tagged with a warning: the parser matches the calls to their resources by their times and by the saved plan's
// values.

// Intercepted is how a plan ended for the program that asked for it.
type Intercepted struct {
	// Ran is false when the plan was never started, and so is still to be run without the recorder.
	Ran    bool
	Status int
	// ClosingNote is what is left to print of the plan's text.
	ClosingNote string
}

// intercept runs the plan on this process's own streams.
func (s *session) intercept(ctx context.Context, result *Intercepted) error {
	given := s.dir.Args
	isText := !given.Has("json")
	isSaved := given.Out != ""
	// A remote backend would keep a run that someone could apply. Generated configuration has a closing note of its
	// own.
	mustStayUnsaved := s.dir.MayRunRemotely() || given.Value("generate-config-out") != ""
	hasClosingNote := isText && s.dir.Env.Get(automationVariable) == ""
	// A wrapper would hand the workflow the text without its closing note, and the status that is asked for below.
	mustStayUnsaved = mustStayUnsaved || !isSaved && hasClosingNote && s.dir.MaySetStepOutputs()
	savedByUs := !isSaved && !mustStayUnsaved
	// Terraform would end by naming our plan file. It is kept from ending with anything, and its status says if it
	// would have.
	owesClosingNote := savedByUs && hasClosingNote
	planFile := filepath.Join(s.scratch, "plan")

	var args []string
	if savedByUs {
		args = append(args, "-out="+planFile)
	}
	if owesClosingNote {
		args = append(args, "-detailed-exitcode")
	}
	var text bytes.Buffer
	ended, err := s.runLogged(ctx, args, func(command *exec.Cmd) {
		command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
		if owesClosingNote {
			command.Env = append(command.Env, automationVariable+"=1")
		}
		if isText && !isSaved && mustStayUnsaved {
			command.Stdout = io.MultiWriter(os.Stdout, &text)
		}
	})
	if ended == nil {
		return err
	}
	*result = Intercepted{Ran: true, Status: ended.status}

	// The Go runtime gives a crash the status for changes too, but then no plan has been saved.
	_, unsaved := os.Stat(planFile)
	crashed := savedByUs && unsaved != nil
	hasChanges := ended.status == statusChanges && !crashed
	if hasChanges && owesClosingNote {
		tool := ended.core.tool
		result.ClosingNote = terraform.UnsavedPlanNote(tool.Title(), tool.Command(), !given.Has("no-color"), os.Stdout)
		if !given.Has("detailed-exitcode") {
			result.Status = 0
		}
	}
	if err != nil {
		return err
	}
	if s.callerLog != nil && !ended.core.opened {
		return errors.New("this Terraform cannot write its log both for tftrace and for TF_LOG; unset TF_LOG")
	}
	if text.Len() > 0 {
		fmt.Fprintln(s.journal, text.String())
	}
	if ended.status != 0 && !hasChanges {
		s.journal.failure(fmt.Sprintf("The plan ended with status %d, and its own output says why.", ended.status))
		return nil
	}
	s.recordOutcome(ctx, ended, text.Len() > 0)
	return nil
}
