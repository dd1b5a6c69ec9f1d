package terraform

import (
	"os"
	"slices"
	"strings"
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
	// Quotes can only change where a value ends, and the value is not needed.
	unquoted := strings.NewReplacer(`"`, "", "'", "").Replace(os.Getenv("TF_CLI_ARGS") + " " + os.Getenv("TF_CLI_ARGS_plan"))
	value, _ := CutOption(slices.Concat(strings.Fields(unquoted), args), name)
	return value != ""
}
