package report

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
)

// commands builds every command that a report prints, so that each runs as printed from where the user stands:
// with their tool, their directory and the arguments of their plan.
type commands struct {
	run *evidence.Run
	// dir is the root module or the unit, if that is elsewhere, and chdir is the option that leads there.
	// They and planArgs are quoted.
	dir, chdir string
	planArgs   []string
	// environment selects the workspace, unless that is the default one.
	environment string
}

func commandsOf(run *evidence.Run, policy *redact.Policy) commands {
	c := commands{run: run}
	dir, workspace := dirOf(run)
	if workspace != "" {
		c.environment = "TF_WORKSPACE=" + shellQuoted(policy.Name(workspace))
	}
	if dir != "." {
		c.dir = shellQuoted(policy.Name(filepath.ToSlash(dir)))
		c.chdir = "-chdir=" + c.dir
	}
	for _, option := range run.VariableOptions {
		switch {
		case slices.Contains(run.UnitOptions, option):
			// Terragrunt adds it again.
		case option.File != "":
			c.planArgs = append(c.planArgs, "-var-file="+shellQuoted(policy.Name(option.File)))
		default:
			c.planArgs = append(c.planArgs, variableArgument(option.Name))
		}
	}
	for _, target := range run.Targets {
		c.planArgs = append(c.planArgs, "-target="+shellQuoted(string(policy.Address(target))))
	}
	return c
}

// dirOf returns the way from the user to the run's directory, and the workspace that its unit names.
func dirOf(run *evidence.Run) (dir, workspace string) {
	dir = relativeDir(run.Dir)
	unitDir, workspace := run.SplitUnit()
	if strings.HasSuffix(filepath.ToSlash(run.Dir), "@"+workspace) {
		workspace = ""
	}
	if run.Terragrunt && dir == "." {
		dir = filepath.Clean(unitDir)
	}
	return dir, workspace
}

// relativeDir returns "." for a directory that is not known, and for one that only an absolute path names.
func relativeDir(dir string) string {
	if !filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, dir); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return "."
}

var notInName = regexp.MustCompile(`[^\w-]`)

// variableArgument takes a -var's value, which no report prints, from the environment. A shell that lacks it names the
// variable to set, and runs nothing.
func variableArgument(name string) string {
	name = notInName.ReplaceAllString(name, "")
	return `-var="` + name + `=${TF_VAR_` + strings.ReplaceAll(name, "-", "_") + `:?}"`
}

// tool returns a command of Terraform or OpenTofu that takes the plan's arguments, such as "plan -refresh-only".
func (c commands) tool(words ...string) string {
	return c.toolAlone(slices.Concat(words, c.planArgs)...)
}

// toolAlone returns one that does not, such as "show -json tfplan".
func (c commands) toolAlone(words ...string) string {
	program := text.Join(" ", c.run.Tool.Command(), c.chdir)
	if c.run.Terragrunt {
		program = text.Join(" --working-dir ", "terragrunt", c.dir)
	}
	return text.Join(" ", c.environment, program, strings.Join(words, " "))
}

// tftrace returns a command of tftrace that plans, such as "fix".
func (c commands) tftrace(words ...string) string {
	command := text.Join(" ", c.environment, "tftrace", strings.Join(words, " "))
	// Without it, terraform is tried first. Terragrunt has its own choice.
	if c.run.Tool.Name == "opentofu" && !c.run.Terragrunt {
		command += " --binary tofu"
	}
	return text.Join(" -- ", command, text.Join(" ", c.chdir, strings.Join(c.planArgs, " ")))
}

// logging returns a command of the tool that writes a trace log into the user's directory.
func (c commands) logging(log string, withDumps bool, words ...string) string {
	if c.chdir != "" || c.run.Terragrunt {
		log = `"$PWD/` + log + `"`
	}
	environment := "TF_LOG=trace TF_LOG_PATH=" + log
	if withDumps {
		environment = "mkdir -p protocol && " + environment + ` TF_LOG_SDK_PROTO_DATA_DIR="$PWD/protocol"`
	}
	return environment + " " + c.tool(words...)
}

var plainWord = regexp.MustCompile(`^[\w./:+,@=-]+$`)

// shellQuoted keeps a word from a log from meaning anything to the shell that a command is pasted into.
func shellQuoted(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(text.Escape(word), "'", `'\''`) + "'"
}
