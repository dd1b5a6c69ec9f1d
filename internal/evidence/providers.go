package evidence

import (
	"fmt"
	"slices"
	"strings"
)

// CheckProvider keeps a mistyped name from passing for a clean plan.
func CheckProvider(runs []*Run, name string) error {
	var present []string
	for _, run := range runs {
		for source := range run.Providers {
			if source.Named(name) {
				return nil
			}
			present = append(present, source.Short())
		}
	}
	if name == "" {
		return nil
	}
	slices.Sort(present)
	return fmt.Errorf("the plan has no provider %q; its providers are: %s",
		name, strings.Join(slices.Compact(present), ", "))
}
