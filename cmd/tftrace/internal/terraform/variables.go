package terraform

import (
	"github.com/tftrace/tftrace/internal/config"
)

// Secrets returns the values that the plan gives its sensitive and ephemeral variables.
func (i Invocation) Secrets() []string {
	given := config.Arguments{Env: i.Env, Contents: map[string][]byte{}}
	for _, variable := range i.Args.Vars {
		if variable.Piped != nil {
			given.Contents[variable.File] = variable.Piped
		}
		if variable.File != "" {
			given.Files = append(given.Files, variable.File)
		} else {
			given.Assignments = append(given.Assignments, variable.Assignment)
		}
	}
	return config.Secrets(i.Dir(), given)
}
