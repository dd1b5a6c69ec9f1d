package terraform

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file has Terragrunt work out a unit's plan in a temporary copy, without running it.

// Evaluation says which copy of a unit to evaluate.
type Evaluation struct {
	// Dir is the copy of the unit. Its files must have been through config.WithoutEffects.
	Dir string
	// ToCopy and FromCopy turn the paths in a text to the copy, and back to the user's.
	ToCopy, FromCopy func(text string) string
	// MayInit allows `init` for a dependency of which the user has no working directory.
	MayInit bool
	// Take is called with Terragrunt's working directory in the copy, while that holds all that a plan would read.
	Take func(workingDir string) error
}

// outwardSettings matches the variables that make Terragrunt create a backend, write or send something outside the
// copy, or run for other units.
var outwardSettings = regexp.MustCompile(`^(TG|TERRAGRUNT)_(BACKEND_|FAIL_ON_STATE_BUCKET|DOWNLOAD|(JSON_)?OUT_DIR|` +
	`REPORT_|PROVIDER_CACHE|TELEMETRY_|(EXPERIMENTAL_)?ENGINE|(INPUTS_)?DEBUG|SOURCE_UPDATE|ALL=|GRAPH|FILTER|` +
	`WORKING_DIR|(NO_)?AUTO_INIT|LOG_|JSON_LOG|TFPATH)`)

// Evaluate returns the plan that Terragrunt would start for a copy of the invocation's unit, as if it lay where the
// user's does. Terraform does not run for the unit, so its backend is not touched.
func (i Invocation) Evaluate(ctx context.Context, e Evaluation) (Invocation, error) {
	t := i.Terragrunt
	// Terragrunt starts in the user's unit, so that a version manager chooses the same version.
	where := Invocation{Cwd: i.Unit, Env: t.evaluationEnv(e).With(terragruntVariable + "=" + i.Binary)}
	var mu sync.Mutex
	planned, failure := i, errors.New("Terragrunt runs no plan for the unit") //nolint:staticcheck // It is a name.
	var unanswered error
	answer := func(call handedCall) handedReply {
		mu.Lock()
		defer mu.Unlock()
		_, plans := PlanArguments(call.Words)
		switch isOwn := UnitOf(call.Cwd, e.Dir) == e.Dir; {
		case slices.Equal(call.Words, []string{"-version"}):
			return t.readVersion(ctx, call, i.Unit)
		case isOwn && plans:
			planned, failure = i.evaluated(call, e)
			return handedReply{}
		case call.subcommand() == "init":
			return handedReply{}
		case call.asksForOutputs():
			reply, err := t.dependencyOutputs(ctx, call, e)
			if err == nil {
				return reply
			}
			unanswered = err
		default:
			unanswered = fmt.Errorf("run_cmd() runs Terraform's `%s`, which an extra plan may not", call.subcommand())
		}
		return failedReply(unanswered)
	}
	var stderr bytes.Buffer
	err := t.withShims(where, []string{"--working-dir", e.Dir}, answer, func(shims *Shims) error {
		process := newProcess(ctx, &pipeServer{}, shims.words[0], shims.words[1:])
		process.Dir, process.Env, process.Stderr = shims.cwd, shims.env, &stderr
		return process.Run()
	})
	if err != nil {
		err = fmt.Errorf("terragrunt: %s", cmp.Or(firstError(e.FromCopy(stderr.String())), err.Error()))
	}
	return planned, cmp.Or(ctx.Err(), unanswered, err, failure)
}

func (t *Terragrunt) evaluationEnv(e Evaluation) Env {
	// A hook of git's is given the first three, which would lead get_repo_root() to the work tree.
	env := slices.DeleteFunc(t.Env.Without("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"), outwardSettings.MatchString)
	for at, variable := range env {
		if name, _, _ := strings.Cut(variable, "="); strings.HasSuffix(strings.TrimSuffix(name, "_MAP"), "_SOURCE") {
			env[at] = e.ToCopy(variable)
		}
	}
	return Invocation{Env: env}.WithoutStepOutputs().Env.With(
		"PWD="+e.Dir, "GIT_OPTIONAL_LOCKS=0", "TG_NON_INTERACTIVE=true", "TG_NO_COLOR=true", "TG_LOG_LEVEL=error",
		// Terragrunt creates a backend only before an `init`.
		"TG_NO_AUTO_INIT=true",
		// Both write in the user's cache directory.
		"TG_NO_AUTO_PROVIDER_CACHE_DIR=true", "TG_NO_CAS=true")
}

// evaluated returns the invocation with the arguments and the environment of a call in the copy.
func (i Invocation) evaluated(call handedCall, e Evaluation) (Invocation, error) {
	if err := e.Take(call.Cwd); err != nil {
		return i, err
	}
	inCopy := call.Cwd
	asUsers := func(text string) string { return e.FromCopy(strings.ReplaceAll(text, inCopy, i.Cwd)) }
	for _, texts := range [][]string{call.Env, call.Words} {
		for at, text := range texts {
			texts[at] = asUsers(text)
		}
	}
	// The providers, and the settings of the backend, are the user's.
	call.Program, call.Cwd, call.Env = i.Binary, i.Cwd, call.Env.Without("TF_DATA_DIR")
	if dataDir := i.Env.Get("TF_DATA_DIR"); dataDir != "" {
		call.Env = call.Env.With("TF_DATA_DIR=" + dataDir)
	}
	args, _ := PlanArguments(call.Words)
	return i.Terragrunt.handedPlan(call, args, i.Unit, i)
}

var errorRecord = regexp.MustCompile(`(?m)^\S+ ERROR +(.*)$`)

// firstError returns what Terragrunt said first, and where. It leaves out the source, which may be a secret's.
func firstError(stderr string) string {
	records := errorRecord.FindAllStringSubmatch(stderr, 2)
	if len(records) == 0 {
		return ""
	}
	said := strings.TrimPrefix(records[0][1], "Error: ")
	if len(records) > 1 && strings.HasPrefix(records[1][1], "on ") {
		place, _, _ := strings.Cut(records[1][1], ",")
		said += " " + strings.TrimSuffix(place, ":")
	}
	return said
}
