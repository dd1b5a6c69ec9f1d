// Command soak generates seeded work for a real Terraform, and fails if tftrace breaks one of its safety rules.
// It knows tftrace only by its command line, its JSON report and its patches.
//
// Each check has the files that start with its name:
//
//	proof      no real change is called spurious
//	variables  a plan that is saved through tftrace is Terraform's own
//	edits      no edit is known, or since: base
//	patches    a patch from fix changes nothing that gets deployed
//	applies    no real change is called spurious after an apply under run
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

type options struct {
	binary, tools, output      string
	seed                       uint64
	changes, resources, trials int
	onlyRound, onlyTrial       int
	timeout                    time.Duration
}

// every is the value of -round and -trial that leaves none out.
const every = -1

var checks = map[string]func(options) error{
	"proof":     soakProof,
	"variables": variablesCheck.run,
	"edits":     editsCheck.run,
	"patches":   patchesCheck.run,
	"applies":   appliesCheck.run,
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "bin/tftrace", "the tftrace to test")
	flag.StringVar(&o.tools, "tools", cmp.Or(os.Getenv("TFTRACE_TOOLS"), ".tools"), "where scripts/tools installs")
	flag.Uint64Var(&o.seed, "seed", 1, "decides all that is generated")
	flag.IntVar(&o.changes, "changes", 10000, "proof: start no new project once this many changes were reported")
	flag.IntVar(&o.resources, "resources", 250, "proof: generated resources in each project")
	flag.IntVar(&o.trials, "trials", 1000, "the other checks: the least number of trials of each")
	flag.IntVar(&o.onlyRound, "round", every, "run this round alone")
	flag.IntVar(&o.onlyTrial, "trial", every, "the other checks: generate this trial alone")
	flag.DurationVar(&o.timeout, "timeout", 10*time.Minute, "a command that takes longer has hung")
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"proof", "variables", "edits", "patches", "applies"}
	}
	status := 0
	for _, name := range names {
		if err := soak(o, name); err != nil {
			fmt.Fprintf(os.Stderr, "soak %s: %v\n", name, err)
			status = 1
		}
	}
	os.Exit(status)
}

func soak(o options, name string) (err error) {
	run, exists := checks[name]
	if !exists {
		return errors.New("no such check; there are proof, applies, variables, edits and patches")
	}
	if o.binary, err = filepath.Abs(o.binary); err != nil {
		return err
	}
	if o.tools, err = filepath.Abs(o.tools); err != nil {
		return err
	}
	if o.output, err = os.MkdirTemp("", "soak"); err != nil {
		return err
	}
	if err := run(o); err != nil {
		return fmt.Errorf("%w\nthe evidence is kept in %s", err, o.output)
	}
	return os.RemoveAll(o.output)
}

// rng gives each round, project or trial its own random numbers, so that it is the same when it is run alone.
func (o options) rng(outer, inner int) *rand.Rand {
	return rand.New(rand.NewPCG(o.seed, uint64(outer)<<32|uint64(uint32(inner))))
}

func pick[T any](rng *rand.Rand, choices []T) T { return choices[rng.IntN(len(choices))] }

func oneIn(rng *rand.Rand, n int) bool { return rng.IntN(n) == 0 }
