package base

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the changes that two plans show alike, and that may still be the work tree's own. Either no plan
// shows the edit, as behind an unknown value, or both plans were given it, as in a build output that git ignores.

// hiddenEdits has the fields of evidence.Base.
type hiddenEdits struct {
	rewritten, unverified map[evidence.Key]bool
	// reasons names the inputs that made a change unverified.
	reasons map[string]bool
}

func (h hiddenEdits) warning(ref string) string {
	const shown = 3
	reasons := slices.Sorted(maps.Keys(h.reasons))
	if len(reasons) > shown {
		reasons = append(reasons[:shown], "and more")
	}
	return fmt.Sprintf("%s may be new, although %s plans the same: both plans were given what git does not have (%s).",
		text.Count(len(h.unverified), "change"), ref, strings.Join(reasons, ", "))
}

// dependencies are the resources that a change's values draw on.
type dependencies struct{ shown, unseen []address.Config }

type comparison struct {
	hiddenEdits
	files              files
	baseTree, headTree *config.Tree
	dependencies       map[evidence.Key]dependencies
	destroys           bool
}

// findHiddenEdits takes a run that has its Base.
func findHiddenEdits(work *terraform.WorkingDir, checkout *planner.Checkout, head *evidence.Run) hiddenEdits {
	files := newFiles(work, checkout)
	env, baseRun, headRun := work.Env, withPipes(head.Base.Plan, work.Args), withPipes(head, work.Args)
	if work.Unit != "" {
		// The plan's own environment holds the inputs too.
		env, baseRun.Cache, headRun.Cache = work.Terragrunt.Env, checkout.Dir, fspath.Real(work.Dir)
	}
	c := comparison{
		hiddenEdits: hiddenEdits{map[evidence.Key]bool{}, map[evidence.Key]bool{}, map[string]bool{}},
		files:       files, dependencies: map[evidence.Key]dependencies{}, destroys: head.Destroy,
		baseTree: config.Open(cmp.Or(checkout.Unit, checkout.Dir), baseRun, env.With("TF_DATA_DIR="+checkout.DataDir)),
		headTree: config.Open(files.dir, headRun, env.With("PWD="+work.Cwd)),
	}
	underSameProviders := cmp.Or(head.Base.Upgraded, head.Base.Plan)
	inBase, inUpgraded := planner.Changes(head.Base.Plan), planner.Changes(underSameProviders)
	// If the new providers could not plan the revision, a change that it lacks may pass for the upgrade's.
	mayBeUpgrade := head.Base.Upgraded == nil && providersDiffer(head.Base.Plan, head)
	for _, now := range head.Resources {
		then := inBase[now.Key()]
		if now.Action.Changes() && (then != nil || inUpgraded[now.Key()] != nil || mayBeUpgrade) {
			c.check(then, now)
		}
	}
	c.spread(planner.Compare(underSameProviders, head))
	return c.hiddenEdits
}

// withPipes returns the run with a -var in place of each value of a piped var file, which cannot be read again.
// Otherwise any variable might come from that file.
func withPipes(run *evidence.Run, args terraform.Args) *evidence.Run {
	isAssignment := func(option terraform.VarOption) bool { return option.File == "" }
	files := slices.DeleteFunc(slices.Clone(args.Vars), isAssignment)
	told := *run
	told.VariableOptions = nil
	for _, option := range run.VariableOptions {
		var file terraform.VarOption
		if option.File != "" && len(files) > 0 {
			file, files = files[0], files[1:]
		}
		names, err := config.AssignedNames(file.File, file.Piped)
		if file.Piped == nil || err != nil {
			told.VariableOptions = append(told.VariableOptions, option)
			continue
		}
		for _, name := range names {
			told.VariableOptions = append(told.VariableOptions, evidence.VariableOption{Name: name})
		}
	}
	return &told
}

func providersDiffer(base, head *evidence.Run) bool {
	for source, now := range head.Providers {
		if then := base.Providers[source]; then != nil && then.Version() != now.Version() {
			return true
		}
	}
	return false
}

// check takes nil for then if the revision, under its own providers, does not change the object.
func (c comparison) check(then, now *evidence.Resource) {
	key, block := now.Key(), c.headTree.Resource(now.Address)
	// Both are read for the work tree's unknowns, of which an upgrade may bring more.
	before, unseen := c.baseTree.Resource(now.Address).Unseen(now), block.Unseen(now)
	if before.Text != unseen.Text || c.files.anyChanged(unseen) || createdElsewhere(then, now) {
		c.rewritten[key] = true
		return
	}
	var shown config.Inputs
	if then != nil {
		shown = block.Inputs(now, newlyConfigured(then, now))
	}
	// Both plans show what these files give, but not the content of one that is only named.
	if c.files.anyChanged(config.Inputs{MaybeFiles: shown.MaybeFiles}) {
		c.rewritten[key] = true
		return
	}
	reasons := slices.Concat(c.files.unverifiable(unseen), c.files.unverifiable(shown))
	// Both plans were given these flags, of which the revision knows nothing.
	if now.Reason == evidence.Requested {
		reasons = append(reasons, "-replace")
	}
	if c.destroys {
		reasons = append(reasons, "-destroy")
	}
	for _, reason := range reasons {
		c.unverified[key], c.reasons[reason] = true, true
	}
	c.dependencies[key] = dependencies{shown: shown.Resources, unseen: unseen.Resources}
}

// newlyConfigured returns the paths that both plans change to a known value, other than the one that was last applied.
func newlyConfigured(then, now *evidence.Resource) []value.Path {
	if now.Detail == nil || now.Action == evidence.Delete || now.Action == evidence.Forget {
		return nil
	}
	differences := func(resource *evidence.Resource) []value.Difference {
		prior := resource.Detail.Prior
		if prior.Kind != value.Map {
			prior = value.MapOf(nil)
		}
		return value.Diff(prior, resource.Detail.InPlace.Or(resource.Detail.Planned))
	}
	inBase := &value.PathSet{}
	if then.Detail != nil {
		for _, d := range differences(then) {
			inBase.Add(d.Path)
		}
	}
	stored := now.StoredState()
	var paths []value.Path
	for _, d := range differences(now) {
		configured := now.Detail.Config.At(d.Path)
		// The plan undoes drift.
		wasApplied := stored.Kind == value.Map && configured.Present() && value.Equal(stored.At(d.Path), configured)
		// A provider may plan a configured value as unknown.
		isComputed := d.After.Kind == value.Unknown && (!configured.Present() || configured.Unset())
		isDefault := configured.Unset() && d.After.Present() && !d.After.Unset()
		if (then.Detail == nil || inBase.Overlaps(d.Path)) && !isComputed && (!wasApplied || isDefault) {
			paths = append(paths, d.Path)
		}
	}
	return paths
}

// createdElsewhere asks only of a new object. One that exists has been read, so its values show where it is.
func createdElsewhere(then, now *evidence.Resource) bool {
	if then == nil || now.Action != evidence.Create || then.Detail == nil || now.Detail == nil {
		return false
	}
	return then.Detail.Settings != "" && now.Detail.Settings != "" && then.Detail.Settings != now.Detail.Settings
}

// spread marks each change that follows from a marked one, or whose unknown values come from an edited resource.
func (c comparison) spread(deltas []planner.Delta) {
	edited, unverified := map[address.Config]bool{}, map[address.Config]bool{}
	for _, delta := range deltas {
		edited[delta.Key.Address.Config()] = true
	}
	isEdited := func(resource address.Config) bool { return edited[resource] }
	isUnverified := func(resource address.Config) bool { return unverified[resource] }
	for marked := -1; marked != len(c.rewritten)+len(c.unverified); {
		marked = len(c.rewritten) + len(c.unverified)
		for key := range c.rewritten {
			edited[key.Address.Config()] = true
		}
		for key := range c.unverified {
			unverified[key.Address.Config()] = true
		}
		for key, on := range c.dependencies {
			switch {
			case slices.ContainsFunc(on.unseen, isEdited):
				c.rewritten[key] = true
			case slices.ContainsFunc(on.unseen, isUnverified) || slices.ContainsFunc(on.shown, isUnverified):
				c.unverified[key] = true
			}
		}
	}
}
