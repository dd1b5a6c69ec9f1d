// Package bisect plans with several versions of a provider, to find the first that brings a change.
package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// Options say what to search.
type Options struct {
	// Provider is a type (aws), a short address or a whole one.
	Provider string
	// Versions is a list, "A,B,C", or a range, "A..B".
	Versions string
	Planner  planner.Interface
	Work     *terraform.WorkingDir
	// ListVersions returns those that can be installed. Only a range needs them.
	ListVersions func(context.Context, address.Provider) ([]string, error)
	// Progress is called before each trial. Steps count from 1; for a range, steps is an estimate.
	Progress func(version string, step, steps int)
}

// Run plans with the versions and compares the plans. The run that it returns carries the outcome to report.Build.
func Run(ctx context.Context, options Options) (*evidence.Run, error) {
	wanted, err := parseVersions(options.Versions)
	if err != nil {
		return nil, err
	}
	provider, err := findProvider(options.Work, options.Provider)
	if err != nil {
		return nil, err
	}
	versions, err := wanted.candidates(func() ([]string, error) { return options.ListVersions(ctx, provider) })
	if err != nil {
		return nil, err
	}
	t := trials{planner: options.Planner, work: options.Work, provider: provider, plans: map[string]*planner.Plan{}}
	search := newSearch(versions, wanted.isRange, options.Work.Locks[provider].Version)
	err = search.run(options.Progress, func(version string) (evidence.Trial, error) { return t.try(ctx, version) })
	if err != nil {
		return nil, err
	}
	outcome := search.outcome(provider)
	outcome.Secrets = options.Work.Secrets()
	if outcome.Trials, err = t.withHistory(outcome.Trials); err != nil {
		return nil, err
	}
	return outcome.AsRun(), nil
}

// Check refuses a request that no directory could answer.
func Check(versions string, args terraform.Args) error {
	_, err := parseVersions(versions)
	return cmp.Or(err, checkArguments(args))
}

// checkArguments refuses what would write a file or spoil the comparison.
func checkArguments(args terraform.Args) error {
	if args.Out != "" {
		return errors.New("bisect writes no file; leave out -out")
	}
	if args.Value("generate-config-out") != "" {
		return errors.New("bisect writes no file; leave out -generate-config-out")
	}
	if on, given := args.Switch("refresh"); given && !on {
		return errors.New("bisect needs the refresh, without which a new version plans changes " +
			"that it would not make; leave out -refresh=false")
	}
	return nil
}

func findProvider(work *terraform.WorkingDir, name string) (address.Provider, error) {
	var locked, named []string
	// `init` may leave a provider under dev_overrides out of the lock file.
	providers := slices.AppendSeq(work.CLIConfig().OverriddenProviders(), maps.Keys(work.Locks))
	slices.Sort(providers)
	for _, provider := range slices.Compact(providers) {
		locked = append(locked, provider.Short())
		if provider.Named(name) {
			named = append(named, string(provider))
		}
	}
	switch {
	case len(locked) == 0:
		return "", fmt.Errorf("%w: no provider is locked in %s; run `%s init`",
			recorder.ErrUninitialised, work.ConfigDir(), work.Command())
	case len(named) == 0:
		return "", fmt.Errorf("this configuration has no provider %q; it has %s", name, strings.Join(locked, ", "))
	case len(named) > 1:
		return "", fmt.Errorf("%q could be %s; name one in full", name, strings.Join(named, " or "))
	default:
		return address.Provider(named[0]), nil
	}
}
