package terraform

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A shim is tftrace itself under the name terraform or tofu, in a directory that stands first on another command's
// PATH. All that it needs lies in that directory, so it works under a wrapper that keeps nothing of the environment but
// PATH.
const (
	shimDir          = "tftrace-shims"
	shimSettingsFile = "settings.json"
)

// Shim is what a shim is told.
type Shim struct {
	// Program is the real one. In the settings file it is empty for the next of the shim's name on PATH.
	Program string
	// Recordings is the directory that takes the recordings.
	Recordings string
	// Replaced holds the user's own values of the variables that point at the shim.
	Replaced map[string]string
}

// Shims is a command of the user's, ready to run with shims for Terraform.
type Shims struct {
	words []string
	cwd   string
	env   Env
	// log is the file to which a Terraform logs that was started without a shim.
	log string
}

// InstallShims puts shims below dir, which also takes their recordings, for a command that starts as where says.
// With a Binary, the shim of its kind runs that, and Terragrunt is told to use it.
func InstallShims(dir string, where Invocation, command []string) (*Shims, error) {
	shims := &Shims{words: slices.Clone(command), cwd: where.Cwd, log: filepath.Join(dir, unshimmedLog)}
	if err := os.WriteFile(shims.log, nil, 0o600); err != nil {
		return nil, err
	}
	// Terragrunt prefers tofu wherever it finds one, so a program that is not there gets no shim.
	present := slices.DeleteFunc(slices.Clone(programNames), func(name string) bool {
		_, err := where.lookPath(name)
		return err != nil
	})
	onPath := filepath.Join(dir, shimDir)
	if err := writeShims(onPath, Shim{Recordings: dir}, present...); err != nil {
		return nil, err
	}
	path := []string{onPath, where.Env.Get("PATH")}
	shims.env = where.Env.With(ExtraLogVariable + "=" + shims.log)

	named, err := namedShim(dir, where, command[0])
	if err != nil {
		return nil, err
	}
	if named.Program != "" {
		byName := filepath.Join(dir, "named", shimDir)
		names := shimNames(where, named.Program)
		if err := writeShims(byName, named, names...); err != nil {
			return nil, err
		}
		for variable := range named.Replaced {
			shims.env = shims.env.With(variable + "=" + filepath.Join(byName, names[0]+executableSuffix))
		}
		if where.Binary != "" {
			path = slices.Insert(path, 0, byName)
		}
	}
	shims.env = shims.env.With("PATH=" + strings.Join(path, string(os.PathListSeparator)))
	return shims, shims.shimCommand(dir, where)
}

// namedShim is for the program that --binary names, or else Terragrunt's variables. It has no Program without either.
func namedShim(recordings string, where Invocation, command string) (named Shim, err error) {
	named = Shim{Recordings: recordings, Replaced: map[string]string{}}
	for _, variable := range []string{terragruntVariable, oldTerragruntVariable} {
		if users := where.Env.Get(variable); users != "" {
			named.Program = cmp.Or(named.Program, users)
			named.Replaced[variable] = users
		}
	}
	if where.Binary == "" {
		return named, nil
	}
	named.Replaced[terragruntVariable] = where.Env.Get(terragruntVariable)
	if where.hasOldTerragrunt(command) {
		named.Replaced[oldTerragruntVariable] = where.Env.Get(oldTerragruntVariable)
	}
	named.Program, err = where.findBinary()
	return named, err
}

// shimNames returns the names by which a command may ask for the program: for what it is, and for what it is called.
func shimNames(where Invocation, program string) []string {
	nameOf := map[bool]string{false: "terraform", true: "tofu"}
	called := nameOf[namedLikeOpenTofu(program)]
	var err error
	if where.Binary, err = where.lookPath(program); err != nil {
		return []string{called}
	}
	return slices.Compact([]string{nameOf[where.identity().openTofu], called})
}

// terraformName matches terraform, tofu, and names with a version such as Atlantis's terraform1.9.8.
var terraformName = regexp.MustCompile(`^(terraform|tofu)([-_]?v?[0-9][0-9.]*)?(\.exe)?$`)

// shimCommand has a shim run in place of a command that is itself Terraform, under whatever path.
func (s *Shims) shimCommand(dir string, where Invocation) error {
	match := terraformName.FindStringSubmatch(filepath.Base(s.words[0]))
	if match == nil {
		return nil
	}
	name := match[1]
	if s.words[0] == name {
		// exec would look on this process's own PATH.
		for _, onPath := range filepath.SplitList(s.env.Get("PATH")) {
			if shim, err := exec.LookPath(filepath.Join(onPath, name)); err == nil && isShimDir(onPath) {
				s.words[0] = shim
				break
			}
		}
		return nil
	}
	program, err := where.lookPath(s.words[0])
	if err != nil {
		return err
	}
	own := filepath.Join(dir, "command", shimDir)
	s.words[0] = filepath.Join(own, name+executableSuffix)
	return writeShims(own, Shim{Recordings: dir, Program: program}, name)
}

func writeShims(dir string, settings Shim, names ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for _, name := range names {
		if err := linkProgram(self, filepath.Join(dir, name+executableSuffix)); err != nil {
			return err
		}
	}
	encoded, _ := json.Marshal(settings)
	return os.WriteFile(filepath.Join(dir, shimSettingsFile), encoded, 0o600)
}

// EnterShim returns nil unless tftrace was started as a shim. Either way it takes the shims off this process's PATH,
// so that nothing it starts, a version manager included, can come back to one.
func EnterShim(startedAs string) (*Shim, error) {
	path := filepath.SplitList(os.Getenv("PATH"))
	if slices.ContainsFunc(path, isShimDir) {
		if err := setPath(path); err != nil {
			return nil, err
		}
	}
	name := strings.TrimSuffix(filepath.Base(startedAs), executableSuffix)
	if !slices.Contains(programNames, name) {
		return nil, nil
	}
	own := filepath.Dir(startedAs)
	position := slices.IndexFunc(path, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, name+executableSuffix))
		return err == nil && isShimDir(dir)
	})
	if !isShimDir(own) {
		if position < 0 {
			return nil, nil
		}
		own = path[position]
	}

	shim := &Shim{}
	encoded, err := os.ReadFile(filepath.Join(own, shimSettingsFile))
	if err := cmp.Or(err, json.Unmarshal(encoded, shim)); err != nil {
		return nil, fmt.Errorf("this %s belongs to a `tftrace run` that has ended: %w", name, err)
	}
	if err := shim.restoreVariables(); err != nil {
		return nil, err
	}
	if shim.Program == "" {
		// What stands before the shim on PATH has had its turn, and may be what started it.
		cwd, _ := os.Getwd()
		shim.Program = cmp.Or(firstIn(cwd, path[position+1:], name), name)
	}
	shim.Program, err = exec.LookPath(shim.Program)
	return shim, err
}

func isShimDir(dir string) bool { return filepath.Base(dir) == shimDir }

func setPath(path []string) error {
	path = slices.DeleteFunc(slices.Clone(path), isShimDir)
	return os.Setenv("PATH", strings.Join(path, string(os.PathListSeparator)))
}

func (s *Shim) restoreVariables() (err error) {
	if os.Getenv(ExtraLogVariable) == filepath.Join(s.Recordings, unshimmedLog) {
		err = os.Unsetenv(ExtraLogVariable)
	}
	for variable, users := range s.Replaced {
		switch {
		case !isShimDir(filepath.Dir(os.Getenv(variable))):
		case users == "":
			err = errors.Join(err, os.Unsetenv(variable))
		default:
			err = errors.Join(err, os.Setenv(variable, users))
		}
	}
	return err
}

// PlanArguments returns the arguments, as ParseArgs takes them, of a command line that makes a plan.
func PlanArguments(commandLine []string) (args []string, plans bool) {
	return subcommandArguments("plan", commandLine)
}

func subcommandArguments(subcommand string, commandLine []string) (args []string, runs bool) {
	if len(commandLine) > 0 && strings.HasPrefix(commandLine[0], "-chdir=") {
		args, commandLine = commandLine[:1], commandLine[1:]
	}
	if len(commandLine) == 0 || commandLine[0] != subcommand {
		return nil, false
	}
	return slices.Concat(args, commandLine[1:]), !slices.ContainsFunc(commandLine, doesNothing)
}

// doesNothing knows the options that Terraform answers wherever they stand, or refuses, without running the subcommand.
func doesNothing(arg string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return strings.HasPrefix(arg, "-") && slices.Contains([]string{"h", "help", "v", "version", "chdir"}, name)
}
