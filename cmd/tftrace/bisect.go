package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/bisect"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/parser"
)

func init() { register(bisectCommand) }

// bisectFlags are the flags that only bisect takes.
var bisectFlags struct{ versions string }

var bisectCommand = command{
	name: "bisect",
	synopsis: `tftrace bisect PROVIDER [flags] [-- PLAN ARGS]
                                         find the version that brings a change`,
	position: 30,
	about: `Reruns the plan with several versions of a provider, and names the first that
brings a change. A list is tried whole; a range is searched by halves. It never
applies, takes no state lock, and leaves the directory as it is.

Usage:
  tftrace bisect PROVIDER --versions VERSIONS [flags] [-- PLAN ARGS]
`,
	examples: `  tftrace bisect hashicorp/tls --versions 4.1.0,4.2.0,4.2.1
  tftrace bisect aws --versions 5.80.0..6.2.0 -- -target=aws_db_instance.main
`,
	flags: slices.Concat([]string{"versions", "plugin-dir", "binary"}, reportFlags),
	declare: func(flags *pflag.FlagSet) {
		flags.StringVar(&bisectFlags.versions, "versions", "", "the `VERSIONS` to try: a list A,B,C or a range A..B")
	},
	runsPlan: true,
	run:      searchVersions,
}

var errNothingCompared = errors.New("fewer than two versions could plan, so nothing was compared")

func searchVersions(call *invocation) error {
	if len(call.operands) != 1 || bisectFlags.versions == "" {
		return errors.New("bisect needs one provider and its versions, " +
			"as in `tftrace bisect hashicorp/tls --versions 4.1.0..4.2.1`")
	}
	runs, err := call.search()
	if err != nil {
		return err
	}
	return call.diagnose(runs, errNothingCompared)
}

func (call *invocation) search() ([]parser.Run, error) {
	if err := bisect.Check(bisectFlags.versions, call.terraform.Args); err != nil {
		return nil, err
	}
	ctx, stop := interruptible()
	defer stop()
	progress := startProgress("Listing versions", unknownTotal)
	defer progress.finish()
	variants, err := planner.New(planner.Options{
		Invocation: call.terraform, PluginDir: call.pluginDir, Parse: parser.Options{Logger: call.logger},
		Stderr: progress,
	})
	if err != nil {
		return nil, err
	}
	defer variants.Close()
	run, err := bisect.Run(ctx, bisect.Options{
		Provider: call.operands[0], Versions: bisectFlags.versions,
		Planner: variants, Work: variants.WorkingDir(), ListVersions: variants.Catalog().Versions,
		Progress: func(version string, step, steps int) {
			progress.announce(fmt.Sprintf("Planning with %s (%d of %d)", version, step, steps))
		},
	})
	if err != nil {
		return nil, err
	}
	return planner.Runs(run), nil
}
