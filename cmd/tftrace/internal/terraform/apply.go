package terraform

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// This file reads an apply that another program has asked for, to tell which plan it carries out. It starts none.

// Apply is an `apply` command line. Its Args are those that a plan for the same changes would have.
type Apply struct {
	*WorkingDir
	// PlanFile is the saved plan's absolute path, or "" for an apply that makes its own plan.
	PlanFile string
}

// ParseApply returns nil for any other command line, and for an apply that may not write the state which PullState
// reads. It reads no input that Terraform may need.
func ParseApply(binary, cwd string, env Env, commandLine []string) *Apply {
	words, applies := subcommandArguments("apply", commandLine)
	if !applies {
		return nil
	}
	i := Invocation{Binary: binary, Cwd: cwd, Env: env}.withoutMiseShim()
	var err error
	i.Args, err = ParseArgs(words, i.Env.With(planArgsVariable+"="+i.Env.Get(allArgsVariable+"_apply")))
	namesState := i.Args.State != "" || i.Args.Value("state-out") != ""
	if err != nil || namesState || slices.ContainsFunc(i.Args.Rest, doesNothing) {
		return nil
	}
	i.Args = i.Args.Without("auto-approve", "backup")
	apply := &Apply{}
	if apply.WorkingDir, err = i.Open(); err != nil {
		return nil
	}
	if at := slices.IndexFunc(i.Args.Rest, func(word string) bool { return !strings.HasPrefix(word, "-") }); at >= 0 {
		apply.PlanFile = absolute(apply.Dir, i.Args.Rest[at])
	}
	return apply
}

// SavedPlanDigest identifies the plan in Args.Out by its content. It is "" if there is none.
func (i Invocation) SavedPlanDigest() string { return FileDigest(absolute(i.Dir(), i.Args.Out)) }

// FileDigest returns the SHA-256 of a regular file, or "".
func FileDigest(path string) string {
	if !fspath.IsRegular(path) {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// ModulesDigest covers the lock file and the configuration files of every module, but not the files that they read.
func (w *WorkingDir) ModulesDigest() string {
	digest := sha256.New()
	fmt.Fprintln(digest, FileDigest(filepath.Join(w.Dir, config.LockFileName)))
	for _, module := range append(config.InstalledModules(w.DataDir), ".") {
		dir := absolute(w.Dir, module)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			extension := filepath.Ext(strings.TrimSuffix(entry.Name(), ".json"))
			if extension == ".tf" || extension == ".tofu" {
				path := filepath.Join(dir, entry.Name())
				fmt.Fprintf(digest, "%q %s\n", path, FileDigest(path))
			}
		}
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// PullState returns the state as the backend has it. That takes no lock and starts no provider.
func (i Invocation) PullState(ctx context.Context) (gjson.Result, error) {
	output, err := i.Run(ctx, "state", "pull")
	if err != nil {
		return gjson.Result{}, err
	}
	// A wrapper may print lines of its own around it.
	if !bytes.HasPrefix(output, []byte("{")) {
		output = output[bytes.Index(output, []byte("\n{"))+1:]
	}
	state := gjson.ParseBytes(output)
	if state.Get("version").Int() != 4 {
		return gjson.Result{}, errors.New("its output is no state")
	}
	return state, nil
}
