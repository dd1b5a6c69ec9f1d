// Package experiment plans again with one thing changed, to answer what one plan cannot.
// An experiment's outcome is evidence: it rides on the run that the experiment returns.
package experiment

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser"
)

// BisectOptions say what to search.
type BisectOptions struct {
	// Provider is a type (aws), a short address or a whole one.
	Provider string
	// Versions is a list, "A,B,C", or a range, "A..B".
	Versions string
	// PluginDir is a local mirror. When it is empty, Terraform's own installation methods apply.
	PluginDir  string
	Invocation terraform.Invocation
	// Evidence says how the recordings are parsed.
	Evidence parser.Options
	// Progress is called before each trial. Steps count from 1; for a range, steps is an estimate.
	Progress func(version string, step, steps int)
	Stderr   io.Writer
	Logger   hclog.Logger
}

// Bisect plans with the versions and compares the plans. It takes no state lock and writes nothing in the user's folder.
// It returns one run, which carries the outcome to report.Build.
func Bisect(ctx context.Context, options BisectOptions) ([]parser.Run, error) {
	wanted, err := parseVersions(options.Versions)
	if err != nil {
		return nil, err
	}
	if err := checkBisectArguments(options.Invocation.Args); err != nil {
		return nil, err
	}
	folder, err := options.Invocation.Open()
	if err != nil {
		return nil, err
	}
	provider, err := findProvider(folder, options.Provider)
	if err != nil {
		return nil, err
	}
	options.PluginDir, err = checkPluginDir(options.PluginDir)
	if err != nil {
		return nil, err
	}
	catalog := terraform.NewCatalog(folder, options.PluginDir)
	versions, err := wanted.candidates(func() ([]string, error) { return catalog.Versions(ctx, provider) })
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "tftrace-bisect")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	planner := versionPlanner{BisectOptions: options, folder: folder, provider: provider, scratch: scratch}
	search := newSearch(versions, wanted.isRange, folder.Locks[provider].Version)
	err = search.run(options.Progress, func(version string) (evidence.Trial, error) { return planner.try(ctx, version) })
	if err != nil {
		return nil, err
	}
	outcome := search.outcome(provider)
	outcome.Secrets = folder.Secrets()
	if err := planner.addHistory(outcome.Trials); err != nil {
		return nil, err
	}
	return sealed(outcome.AsRun()), nil
}

// checkBisectArguments refuses what would write a file or spoil the comparison.
func checkBisectArguments(args terraform.Args) error {
	if args.Out != "" {
		return errors.New("bisect writes no file; leave out -out")
	}
	if args.Value("generate-config-out") != "" {
		return errors.New("bisect writes no file; leave out -generate-config-out")
	}
	if on, given := args.Switch("refresh"); given && !on {
		return errors.New("bisect needs the refresh, without which a new version plans changes that it would not make; " +
			"leave out -refresh=false")
	}
	return nil
}

func findProvider(folder *terraform.WorkingDir, name string) (address.Provider, error) {
	var locked, named []string
	// `init` may leave a provider under dev_overrides out of the lock file.
	providers := slices.AppendSeq(folder.CLIConfig().OverriddenProviders(), maps.Keys(folder.Locks))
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
			recorder.ErrUninitialised, folder.Dir, folder.Command())
	case len(named) == 0:
		return "", fmt.Errorf("this configuration has no provider %q; it has %s", name, strings.Join(locked, ", "))
	case len(named) > 1:
		return "", fmt.Errorf("%q could be %s; name one in full", name, strings.Join(named, " or "))
	default:
		return address.Provider(named[0]), nil
	}
}

// checkPluginDir makes the path absolute, since `init` runs in another folder.
func checkPluginDir(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	if _, err := os.ReadDir(path); err != nil {
		return "", fmt.Errorf("cannot use --plugin-dir: %w", err)
	}
	return filepath.Abs(path)
}
