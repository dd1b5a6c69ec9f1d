package terraform

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A shim is tftrace itself under the name terraform or tofu, in a folder that stands first on another command's PATH.
// All that it needs lies in that folder, so it works under a wrapper that keeps nothing of the environment but PATH.
const (
	shimFolder       = "tftrace-shims"
	shimSettingsFile = "settings.json"
)

var programNames = []string{"terraform", "tofu"}

// terragruntVariables name the program that Terragrunt runs; the second is the older spelling.
var terragruntVariables = []string{"TG_TF_PATH", "TERRAGRUNT_TFPATH"}

// Shim is what a shim is told.
type Shim struct {
	// Program is the real one. In the settings file it is empty for the next of the shim's name on PATH.
	Program string
	// Recordings is the folder that takes the recordings.
	Recordings string
	// Replaced holds the user's own values of the variables that point at the shim.
	Replaced map[string]string
}

// InstallShims puts shims below dir, and returns the environment under which a command finds them.
// With a binary, the shim of its kind runs that, and Terragrunt is told to use it.
func InstallShims(dir, recordings, binary string) ([]string, error) {
	// Terragrunt prefers tofu wherever it finds one, so a program that is not there gets no shim.
	present := slices.DeleteFunc(slices.Clone(programNames), func(name string) bool {
		_, err := exec.LookPath(name)
		return err != nil
	})
	onPath := filepath.Join(dir, shimFolder)
	if err := writeShims(onPath, Shim{Recordings: recordings}, present...); err != nil {
		return nil, err
	}
	path := []string{onPath, os.Getenv("PATH")}
	env := os.Environ()

	named := Shim{Recordings: recordings, Replaced: map[string]string{}}
	for _, variable := range terragruntVariables {
		if users := os.Getenv(variable); users != "" || binary != "" {
			named.Program = cmp.Or(named.Program, users)
			named.Replaced[variable] = users
		}
	}
	byName := filepath.Join(dir, "named", shimFolder)
	if binary != "" {
		program, err := findBinary(binary)
		if err != nil {
			return nil, err
		}
		named.Program = program
		path = slices.Insert(path, 0, byName)
		// Terragrunt warns of the older spelling.
		if older := terragruntVariables[1]; named.Replaced[older] == "" {
			delete(named.Replaced, older)
		}
	}
	if named.Program != "" {
		name := "terraform"
		if namedLikeOpenTofu(named.Program) {
			name = "tofu"
		}
		if err := writeShims(byName, named, name); err != nil {
			return nil, err
		}
		for variable := range named.Replaced {
			env = append(env, variable+"="+filepath.Join(byName, name+executableSuffix))
		}
	}
	return append(env, "PATH="+strings.Join(path, string(os.PathListSeparator))), nil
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
	if slices.ContainsFunc(path, isShimFolder) {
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
		return err == nil && isShimFolder(dir)
	})
	if !isShimFolder(own) {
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
		shim.Program = cmp.Or(firstIn(path[position+1:], name), name)
	}
	shim.Program, err = exec.LookPath(shim.Program)
	return shim, err
}

func isShimFolder(dir string) bool { return filepath.Base(dir) == shimFolder }

func setPath(path []string) error {
	return os.Setenv("PATH", strings.Join(slices.DeleteFunc(slices.Clone(path), isShimFolder), string(os.PathListSeparator)))
}

func firstIn(path []string, name string) string {
	for _, dir := range path {
		// A relative entry counts for a shell, so it counts here.
		candidate, _ := filepath.Abs(filepath.Join(dir, name))
		if program, err := exec.LookPath(candidate); err == nil && !isShimFolder(dir) {
			return program
		}
	}
	return ""
}

func (s *Shim) restoreVariables() (err error) {
	for variable, users := range s.Replaced {
		switch {
		case !isShimFolder(filepath.Dir(os.Getenv(variable))):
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
	if len(commandLine) > 0 && strings.HasPrefix(commandLine[0], "-chdir=") {
		args, commandLine = commandLine[:1], commandLine[1:]
	}
	if len(commandLine) == 0 || commandLine[0] != "plan" {
		return nil, false
	}
	// Terraform answers these wherever they stand, or refuses them, and plans nothing.
	plansNothing := slices.ContainsFunc(commandLine, func(arg string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		return strings.HasPrefix(arg, "-") && slices.Contains([]string{"h", "help", "v", "version", "chdir"}, name)
	})
	return slices.Concat(args, commandLine[1:]), !plansNothing
}
