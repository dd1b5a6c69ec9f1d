package terraform

import (
	"cmp"

	"github.com/tftrace/tftrace/internal/config"
)

// Secrets returns the values that a plan with these arguments would give its sensitive and ephemeral variables.
func Secrets(args []string) []string {
	dir, args := CutOption(args, "chdir")
	args = withEnvArguments(args)
	var given config.Arguments
	for i := range args {
		if assignment, width := Option(args[i:], "var"); width > 0 {
			given.Assignments = append(given.Assignments, assignment)
		}
		if path, width := Option(args[i:], "var-file"); width > 0 {
			given.Files = append(given.Files, path)
		}
	}
	return config.Secrets(cmp.Or(dir, "."), given)
}
