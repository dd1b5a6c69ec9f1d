package terraform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tftrace/tftrace/internal/config"
)

// This file runs the user's own `terragrunt plan`, and takes over each plan that it starts.

// Terragrunt is the program through which an invocation plans, with what the user gave it.
type Terragrunt struct {
	// Env is the user's, without the inputs and credentials that Terragrunt adds.
	Env Env

	program string
	// given is the command line's invocation. Its Binary is empty unless --binary names one.
	given Invocation
	all   bool
	// answers holds a handedReply for each command that gives the same in every plan: see terragrunt_outputs.go.
	answers sync.Map
	// checkedPackages is a set of checkedPackage.
	checkedPackages sync.Map
}

// ThroughTerragrunt returns an invocation that plans through Terragrunt if its directory is a unit, or if it is for all
// the units below that. Any other is returned as it is. binary is the value of --binary.
func (i Invocation) ThroughTerragrunt(binary string, all bool) (Invocation, error) {
	if !all && !config.IsUnit(i.Dir()) {
		return i, nil
	}
	program, err := i.lookPath("terragrunt")
	if err != nil {
		if _, missing := os.Stat(filepath.Join(i.Dir(), DefaultDataDir)); missing == nil && !all {
			// Terraform alone has initialised it.
			return i, nil
		}
		return i, errors.New("units are planned through Terragrunt, and terragrunt is not on PATH")
	}
	t := &Terragrunt{Env: i.Env, program: program, given: i, all: all}
	if t.given.Binary = binary; binary != "" {
		if t.given.Binary, err = t.given.findBinary(); err != nil {
			return i, err
		}
	}
	i.Terragrunt = t
	return i, nil
}

// Args returns the user's, to which a unit's extra_arguments add.
func (t *Terragrunt) Args() Args { return t.given.Args }

// Plan runs `terragrunt run plan` with its output on standard error, and calls plan in place of each `terraform plan`,
// several at a time. Terragrunt is told of plan's error, which it prints.
func (t *Terragrunt) Plan(ctx context.Context, plan func(Invocation) error) error {
	where := Invocation{Cwd: t.given.Dir(), Env: t.Env.With("PWD=" + t.given.Dir())}
	if tool := cmp.Or(t.given.Binary, t.toolByPath()); tool != "" {
		where.Env = where.Env.With(terragruntVariable + "=" + tool)
	}
	var options []string
	if t.all {
		options = append(options, "--all")
	}
	answer := func(call handedCall) handedReply {
		unit := UnitOf(call.Cwd, where.Cwd)
		args, plans := PlanArguments(call.Words)
		switch {
		case call.Env.Get(hookVariable) != "":
		case call.asksForOutputs():
			return t.readOutputs(ctx, call, outputsKey(call.Cwd, unit))
		case plans:
			invocation, err := t.handedPlan(call, args, cmp.Or(unit, call.Cwd), t.given)
			if err == nil {
				err = plan(invocation)
			}
			if err != nil {
				return failedReply(err)
			}
			return handedReply{}
		}
		return handedReply{PassThrough: true}
	}
	return t.withShims(where, options, answer, func(shims *Shims) error {
		status, err := shims.Run()
		if err != nil {
			return err
		}
		unshimmed, err := shims.UnshimmedPlans()
		switch {
		case len(unshimmed) > 0:
			return fmt.Errorf("a unit's terraform_binary is %s, whose plan tftrace could not record; "+
				"name it with --binary", unshimmed[0])
		case status != 0:
			return fmt.Errorf("`terragrunt run plan` failed with status %d, and its output says why", status)
		default:
			return err
		}
	})
}

// hookVariable is set for a hook's program, whose calls of Terraform are its own business.
const hookVariable = "TG_CTX_HOOK_NAME"

// withShims prepares `terragrunt run OPTIONS -- plan ARGS`, and answers its shims while run runs it.
func (t *Terragrunt) withShims(
	where Invocation, options []string, answer func(handedCall) handedReply, run func(*Shims) error,
) error {
	dir, err := MakeTempDir()
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	command := slices.Concat([]string{t.program, "run"}, options, []string{"--", "plan"}, t.given.Args.typed)
	shims, err := InstallShims(dir, where, command)
	if err != nil {
		return fmt.Errorf("cannot set up the shims for Terraform: %w", err)
	}
	stop, err := serveShims(dir, answer)
	if err != nil {
		return fmt.Errorf("cannot set up the shims for Terraform: %w", err)
	}
	defer stop()
	return run(shims)
}

// handedPlan describes a plan that Terragrunt has started. It takes from earlier what that has read from pipes.
func (t *Terragrunt) handedPlan(call handedCall, args []string, unit string, earlier Invocation) (Invocation, error) {
	plan := Invocation{Binary: call.Program, Cwd: call.Cwd, Env: call.Env, Terragrunt: t, Unit: unit}.withoutMiseShim()
	var err error
	if plan.Args, err = ParseArgs(args, plan.Env); err != nil {
		return plan, err
	}
	for at, variable := range plan.Args.Vars {
		isSame := func(other VarOption) bool { return other.File == variable.File }
		if found := slices.IndexFunc(earlier.Args.Vars, isSame); found >= 0 {
			plan.Args.Vars[at].Piped = earlier.Args.Vars[found].Piped
		}
	}
	plan.piped = maps.Clone(earlier.piped)
	err = plan.readPipes()
	return plan, err
}

// configuredTool returns a unit's terraform_binary, or "" if it has none.
func configuredTool(tree *config.Tree) (tool string, isKnown bool) {
	if tree.Unit == nil {
		return "", true
	}
	written, isWritten := tree.Unit.Setting("terraform_binary")
	if !isWritten {
		return "", true
	}
	if tool, isKnown = tree.Text(written); strings.ContainsAny(tool, `/\`) {
		tool = tree.Abs(tool)
	}
	return tool, isKnown
}

func (t *Terragrunt) toolInEnv() string {
	return cmp.Or(t.Env.Get(terragruntVariable), t.Env.Get(oldTerragruntVariable))
}

// toolByPath returns the terraform_binary of all the units, if it is one that no shim on PATH stands in for.
func (t *Terragrunt) toolByPath() string {
	if t.toolInEnv() != "" {
		return ""
	}
	units := []string{t.given.Dir()}
	if t.all {
		units = config.Units(t.given.Dir())
	}
	var common string
	for _, unit := range units {
		tool, _ := configuredTool(config.OpenUnit(unit, t.Env))
		if tool == "" || slices.Contains(programNames, tool) || (common != "" && tool != common) {
			return ""
		}
		common = tool
	}
	return common
}

// toolOf returns the program that Terragrunt runs for a unit.
func (t *Terragrunt) toolOf(tree *config.Tree) (string, error) {
	if chosen := cmp.Or(t.given.Binary, t.toolInEnv()); chosen != "" {
		return t.given.lookPath(chosen)
	}
	tool, isKnown := configuredTool(tree)
	switch {
	case !isKnown:
		return "", errors.New("the unit's terraform_binary is computed; name the program with --binary")
	case tool != "":
		return t.given.lookPath(tool)
	}
	if tofu, err := t.given.lookPath("tofu"); err == nil {
		return tofu, nil
	}
	return t.given.findBinary()
}

// InCache moves the invocation of a unit to the directory in which Terragrunt last ran Terraform for it, and returns
// any other as it is. It lacks the unit's inputs, which Evaluate gives.
func (i Invocation) InCache() (Invocation, error) {
	if i.Terragrunt == nil || i.Unit != "" {
		return i, nil
	}
	return i.Terragrunt.inCacheOf(i, i.Dir())
}

func (t *Terragrunt) inCacheOf(i Invocation, unit string) (_ Invocation, err error) {
	tree := config.OpenUnit(unit, t.Env)
	if tree.Unit == nil || tree.Unit.WorkingDir() == "" {
		return i, errors.New("the unit is not initialised; run `terragrunt init` in it")
	}
	i.Unit, i.Cwd, i.Args.Chdir = unit, tree.Unit.WorkingDir(), ""
	i.Binary, err = t.toolOf(tree)
	return i.withoutMiseShim(), err
}
