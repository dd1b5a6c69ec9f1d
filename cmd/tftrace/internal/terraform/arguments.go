package terraform

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"
)

// Option finds an option that takes a value, at the head of args, in any of the spellings that Terraform
// accepts: -name=VALUE or -name VALUE, with one dash or two. Width is how many arguments it takes; 0 if it is not there.
func Option(args []string, name string) (value string, width int) {
	given, value, joined := strings.Cut(args[0], "=")
	switch {
	case given != "-"+name && given != "--"+name:
		return "", 0
	case joined:
		return value, 1
	case len(args) > 1:
		return args[1], 2
	default:
		return "", 0
	}
}

// CutOption returns the last value given for an option, and the arguments without it.
func CutOption(args []string, name string) (last string, rest []string) {
	for len(args) > 0 {
		value, width := Option(args, name)
		if width == 0 {
			rest = append(rest, args[0])
			width = 1
		} else {
			last = value
		}
		args = args[width:]
	}
	return last, rest
}

// HasOption reports whether a plan gets an option that takes a value, from args or from the environment.
func HasOption(args []string, name string) bool {
	value, _ := CutOption(withEnvArguments(args), name)
	return value != ""
}

// HasSwitch reports whether a plan gets an option such as -json, from args or from the environment.
func HasSwitch(args []string, name string) (on bool) {
	for _, arg := range withEnvArguments(args) {
		given, setting, hasSetting := strings.Cut(arg, "=")
		if given == "-"+name || given == "--"+name {
			isTrue, _ := strconv.ParseBool(setting)
			on = isTrue || !hasSetting
		}
	}
	return on
}

// withEnvArguments puts the arguments that the environment gives a plan before its own.
func withEnvArguments(args []string) []string {
	for _, name := range []string{"TF_CLI_ARGS", "TF_CLI_ARGS_plan"} {
		// Terraform splits them with the same library, and refuses to run if that fails.
		more, _ := shellwords.Parse(os.Getenv(name))
		args = slices.Concat(more, args)
	}
	return args
}
