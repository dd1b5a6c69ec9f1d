// Package fix finds the edits to a configuration that end a plan's noise, and proves them by planning a patched copy.
//
// Every plan is made in a mirror of the configuration, so nothing is written into the user's folder.
package fix

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// Options say what to plan, and how far to go.
type Options struct {
	Invocation terraform.Invocation
	// History holds the logs of earlier runs.
	History []parser.Log
	// Report says which provider's changes to fix, and whether the user vouches that nothing was edited.
	Report report.Options
	// IgnoreChanges allows ignore_changes where nothing else works.
	IgnoreChanges bool
	// Secrets are the values of the sensitive variables.
	Secrets []string

	// Progress is told of each plan before it starts. Stderr gets what the user should see while one runs.
	Progress func(step string)
	Stderr   io.Writer
	Logger   hclog.Logger
}

// Result holds no secret but in Run, which report.Build redacts.
type Result struct {
	// Run is the plan before the patch. A report of it has a fix on each change.
	Run parser.Run
	// Patch is a unified diff, or empty.
	Patch string
	// Lines has one for each change, and then any that are about them all.
	Lines []string
}

// Run plans, tries a fix for each change that is noise, and returns the patch of those that a plan has verified.
func Run(ctx context.Context, options Options) (*Result, error) {
	planner, err := newPlanner(options)
	if err != nil {
		return nil, err
	}
	defer planner.mirror.Remove()
	options.Progress("Planning")
	run, err := planner.plan(ctx, options.History...)
	if err != nil {
		return nil, err
	}
	policy := redact.New([]*evidence.Run{run}, true)
	if failure := failureOf(run, policy); failure != "" {
		return nil, fmt.Errorf("the plan failed, so nothing can be fixed: %s", failure)
	}
	judged, err := judge(run, options.Report)
	if err != nil {
		return nil, err
	}
	if planner.dropInvented(run, judged) {
		if judged, err = judge(run, options.Report); err != nil {
			return nil, err
		}
	}
	tree := config.Open(run.Dir, run, options.Invocation.Env)
	s := &session{Options: options, planner: planner, run: run, policy: policy, tree: tree}
	s.patcher = newPatcher(tree, edit.NewCensor(tree, run, secrecy{policy}))
	for _, change := range judged {
		s.changes = append(s.changes, s.consider(change))
	}
	if err := s.verify(ctx); err != nil {
		return nil, err
	}
	return s.result()
}

// session is one run of Run.
type session struct {
	Options
	planner *planner
	// run is the plan before any patch.
	run     *evidence.Run
	policy  *redact.Policy
	tree    *config.Tree
	patcher *patcher
	changes []*change
	// accepted are the changes whose attempts have been verified together, and remaining what the plan that did it still changes.
	accepted  []*change
	remaining map[evidence.Key]*evidence.Resource
	// unsteady holds, once it has been asked, what differs between two plans of the same files.
	unsteady unsteady
}

// judge returns the verdict on each change, whatever its provider: a change of one may follow from another's.
func judge(run *evidence.Run, options report.Options) ([]evidence.Judged, error) {
	runs := []parser.Run{parser.Run(evidence.Seal(run))}
	if options.Provider != "" {
		if _, err := report.Build(runs, options); err != nil {
			return nil, err
		}
	}
	options.Provider = ""
	run.Repair = &evidence.Repair{}
	_, err := report.Build(runs, options)
	return run.Repair.Judged, err
}

// failureOf returns why a plan did not finish, or "".
func failureOf(run *evidence.Run, policy *redact.Policy) string {
	var said []string
	for _, text := range run.Errors {
		said = append(said, policy.Error(text))
	}
	if len(said) == 0 && run.Incomplete {
		return "it did not finish"
	}
	return strings.Join(said, "\n")
}
