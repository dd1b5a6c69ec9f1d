// Package fix finds the edits to a configuration that end a plan's noise, and verifies them by planning a patched copy.
//
// A patch is verified when it undoes no edit of the user's (user_edits.go), reaches nothing but what it fixes
// (reach.go), and a plan of it has lost those changes and differs in nothing else (compare.go).
package fix

import (
	"context"
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/uses"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/parser"
)

// Options say what to fix, and how far to go.
type Options struct {
	// Cwd is where the user stands, and Env is the plan's environment.
	Cwd string
	Env []string
	// History holds the logs of earlier runs.
	History []parser.Log
	// Provider names the only provider whose changes are fixed, or is empty.
	Provider string
	// Unedited says that the configuration is as it was last applied.
	Unedited bool
	// IgnoreChanges allows ignore_changes where nothing else works.
	IgnoreChanges bool
	// Known, if set, returns the changes of the first plan that a baseline has. They are left as they are.
	Known func([]parser.Run) (map[evidence.Key]bool, error)
	// Progress is told of each plan before it starts.
	Progress func(step string)
}

// Result holds no secret but in Runs, which report.Build redacts.
type Result struct {
	// Runs holds the plan before the patch. A report of it has a fix on each change.
	Runs []parser.Run
	// Patch is a unified diff, or empty.
	Patch string
	// Lines has one for each change, and then any that are about them all.
	Lines []string
}

// session is one call of Run.
type session struct {
	Options
	planner planner.Interface
	// run is the plan before any patch.
	run     *evidence.Run
	policy  *redact.Policy
	tree    *config.Tree
	project *uses.Project
	patcher *patcher
	changes []*change
	known   map[evidence.Key]bool
	// verified are the groups whose attempts have been verified together, and accepted are their changes.
	// remaining is what the plan that verified them still changes.
	verified  []*group
	accepted  []*change
	remaining map[evidence.Key]*evidence.Resource
	// nondeterministic is nil until a second plan of the same files is needed.
	nondeterministic pathsByChange
	// plans counts those with a patch.
	plans int
}

// Run plans, tries a fix for each change that is noise, and returns the patch of those that are verified.
func Run(ctx context.Context, plans planner.Interface, options Options) (*Result, error) {
	options.Progress("Planning")
	first, err := plans.Plan(ctx, planner.Variant{}, options.History...)
	if err != nil {
		return nil, err
	}
	run := first.Run
	policy := redact.New([]*evidence.Run{run}, true)
	if failure := planner.Failure(run); failure != nil {
		return nil, fmt.Errorf("the plan failed, so nothing can be fixed: %s", policy.Error(failure.Error()))
	}
	if err := evidence.CheckProvider([]*evidence.Run{run}, options.Provider); err != nil {
		return nil, err
	}
	s := newSession(plans, run, policy, options)
	if options.Known != nil {
		if s.known, err = options.Known(planner.Runs(run)); err != nil {
			return nil, err
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(s.changes), func(c *change) bool { return !s.isCandidate(c) })
	for _, c := range candidates {
		s.listAttempts(c)
	}
	s.keepUserEdits(ctx, candidates)
	if err := s.verify(ctx); err != nil {
		return nil, err
	}
	return s.result()
}

func newSession(plans planner.Interface, run *evidence.Run, policy *redact.Policy, options Options) *session {
	tree := config.Open(run.Dir, run, options.Env)
	s := &session{
		Options: options, planner: plans, run: run, policy: policy, tree: tree,
		project: uses.Open(tree, run, options.Env),
		patcher: newPatcher(options.Cwd, tree, edit.FindSecretLines(tree, run, secrecy{policy})),
	}
	configuration := func() *config.Tree { return tree }
	how := diagnose.Options{Unedited: options.Unedited, Configuration: configuration}
	for _, finding := range diagnose.Run(run, how) {
		s.changes = append(s.changes, s.newChange(finding))
	}
	return s
}
