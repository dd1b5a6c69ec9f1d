package fix

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/experiment"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// This file plans the mirror, and makes each plan read as one of the user's own folder.

type planner struct {
	Options
	mirror *experiment.Mirror
	// dir is the user's root module.
	dir string
	// answers lets only the first plan ask the API.
	answers recorder.Answers
	// edited names the files that the mirror holds in a patched form.
	edited []string
	// rooted holds the objects with the mirror's own path in a value, as abspath() puts it there.
	rooted map[evidence.Key]bool
	// invented holds those of them that change for no other reason, and what follows from them.
	invented map[address.Instance]bool
}

func newPlanner(options Options) (*planner, error) {
	folder, err := options.Invocation.Open()
	if err != nil {
		return nil, err
	}
	dir, err := filepath.EvalSymlinks(folder.Dir)
	if err != nil {
		return nil, err
	}
	mirror, err := experiment.NewMirror(folder)
	return &planner{Options: options, mirror: mirror, dir: dir, rooted: map[evidence.Key]bool{}}, err
}

// planWith plans the configuration with these merged edits, and no others.
func (p *planner) planWith(ctx context.Context, tree *config.Tree, edits []edit.Edit) (*evidence.Run, error) {
	byFile := editsByFile(edits)
	for file := range byFile {
		if !slices.Contains(p.edited, file) {
			p.edited = append(p.edited, file)
		}
	}
	for _, file := range p.edited {
		if err := p.mirror.Write(filepath.FromSlash(file), edit.Apply(tree.Content(file), byFile[file])); err != nil {
			return nil, err
		}
	}
	// Terraform has given its warnings once.
	p.Stderr = io.Discard
	return p.plan(ctx)
}

// arguments also turns a var file outside the repository, named by its absolute path, to its patched copy.
func (p *planner) arguments() terraform.Invocation {
	plan := p.mirror.Invocation()
	for i, variable := range plan.Args.Vars {
		relative, _ := filepath.Rel(p.dir, variable.File)
		if filepath.IsAbs(variable.File) && slices.Contains(p.edited, filepath.ToSlash(relative)) {
			plan.Args.Vars[i].File = relative
		}
	}
	return plan
}

// plan parses the recording as it is made, so that its secrets never reach the disk.
func (p *planner) plan(ctx context.Context, history ...parser.Log) (*evidence.Run, error) {
	recording, sink := io.Pipe()
	recorded := make(chan error)
	go func() {
		err := recorder.Record(ctx, recorder.Options{
			Invocation: p.arguments(),
			Answers:    &p.answers, ReplayData: true, Stderr: p.Stderr, Logger: p.Logger,
		}, sink)
		sink.CloseWithError(err)
		recorded <- err
	}()
	runs, parseErr := parser.Parse(parser.Options{Logger: p.Logger}, append(slices.Clip(history), parser.Log{Reader: recording})...)
	// The plan must run to its end even if the parser gave up.
	_, _ = io.Copy(io.Discard, recording)
	if err := cmp.Or(<-recorded, ctx.Err()); err != nil {
		return nil, err
	}
	if parseErr != nil {
		return nil, redact.Unreadable(parseErr)
	}
	// The history may hold the plans of other units.
	position := func(run parser.Run) int { return evidence.Open(evidence.Handle(run)).Position }
	last := slices.MaxFunc(runs, func(a, b parser.Run) int { return position(a) - position(b) })
	run := evidence.Open(evidence.Handle(last.WithSecrets(p.Secrets...)))
	p.unmirror(run)
	return run, nil
}

// unmirror puts the user's folder wherever a run names the mirror.
func (p *planner) unmirror(run *evidence.Run) {
	run.Dir = p.dir
	for i := range run.VariableOptions {
		run.VariableOptions[i].File = p.withoutRoot(run.VariableOptions[i].File)
	}
	for _, texts := range [][]string{run.Errors, run.Warnings} {
		for i := range texts {
			texts[i] = p.withoutRoot(texts[i])
		}
	}
	for _, resource := range run.Resources {
		if resource.Detail != nil && resource.Action.Changes() && p.unmirrorStates(resource.Detail) {
			p.rooted[resource.Key()] = true
		}
	}
}

func (p *planner) withoutRoot(text string) string {
	return strings.ReplaceAll(text, filepath.ToSlash(p.mirror.Root), filepath.VolumeName(p.dir))
}

// unmirrorStates reports whether any of the states named the mirror.
func (p *planner) unmirrorStates(detail *evidence.Detail) bool {
	named := false
	for _, state := range detail.Stages() {
		var replacements []value.Replacement
		state.Walk(func(path value.Path, v value.Value) bool {
			if text := p.withoutRoot(v.Text); text != v.Text {
				replacements = append(replacements, value.Replacement{Path: slices.Clone(path), Value: value.Str(text)})
			}
			return true
		})
		if len(replacements) > 0 {
			*state, named = state.WithAll(replacements), true
		}
	}
	return named
}

// dropInvented takes from the first plan the changes that only the mirror's path brought about. It reports whether there were any.
func (p *planner) dropInvented(run *evidence.Run, judged []evidence.Judged) bool {
	p.invented = map[address.Instance]bool{}
	for _, change := range judged {
		if p.isInvented(change.Resource) {
			p.invented[change.Address] = true
		}
	}
	for grown := len(p.invented) > 0; grown; {
		grown = false
		for _, change := range judged {
			hasOtherCause := slices.ContainsFunc(change.CausedBy, func(cause address.Instance) bool { return !p.invented[cause] })
			onlyFollows := change.Verdict == string(report.KnockOn) && len(change.CausedBy) > 0 && len(noiseRoots(change)) == 0
			if onlyFollows && !hasOtherCause && !p.invented[change.Address] {
				p.invented[change.Address], grown = true, true
			}
		}
	}
	for _, resource := range run.Resources {
		if p.invented[resource.Address] {
			resource.Action = evidence.NoOp
		}
	}
	return len(p.invented) > 0
}

// isInvented reports whether an object differs in nothing but what follows from the mirror's path.
func (p *planner) isInvented(resource *evidence.Resource) bool {
	if !p.rooted[resource.Key()] || !resource.Action.Compares() || resource.Reason != evidence.NoReason {
		return false
	}
	detail := resource.Detail
	return !slices.ContainsFunc(value.Diff(detail.Prior, detail.InPlace.Or(detail.Planned)), func(d value.Difference) bool {
		// The built-in provider makes no calls, so its Config is not recorded.
		isBuiltInResult := resource.Address.Config().Type() == "terraform_data" && slices.Contains([]string{"id", "output"}, d.Path.Top())
		isLeftOpen := d.After.Kind == value.Unknown && (isBuiltInResult || detail.Config.At(d.Path).Unset())
		return !isLeftOpen
	})
}
