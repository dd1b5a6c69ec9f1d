// Command soak makes seeded changes to what a real Terraform has applied, and fails if tftrace calls one spurious.
// It knows tftrace only by its command line and its JSON report.
//
// A project is a generated configuration that is applied and planned once. Each of its rounds starts from there,
// changes most of its resources, plans again, and has tftrace read the evidence in several ways.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

type options struct {
	binary, tools, output string
	seed                  uint64
	changes, resources    int
	onlyRound             int
}

const everyRound = -1

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "bin/tftrace", "the tftrace to test")
	flag.StringVar(&o.tools, "tools", cmp.Or(os.Getenv("TFTRACE_TOOLS"), ".tools"), "the directory that scripts/tools fills")
	flag.Uint64Var(&o.seed, "seed", 1, "decides every project and round")
	flag.IntVar(&o.changes, "changes", 10000, "stop after the project in which this many changes have reached a report")
	flag.IntVar(&o.resources, "resources", 250, "generated resources in each project")
	flag.IntVar(&o.onlyRound, "round", everyRound, "run this round alone")
	flag.Parse()
	if err := soak(o); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func soak(o options) (err error) {
	if o.binary, err = filepath.Abs(o.binary); err != nil {
		return err
	}
	if o.tools, err = filepath.Abs(o.tools); err != nil {
		return err
	}
	if o.output, err = os.MkdirTemp("", "soak"); err != nil {
		return err
	}
	results := newProofTotals()
	if o.onlyRound == everyRound {
		for number := 0; err == nil && results.changes < o.changes; number++ {
			err = soakProject(o, number, results)
		}
	} else {
		err = soakProject(o, o.onlyRound/len(scenarios), results)
	}
	results.print(os.Stdout)
	if err == nil {
		err = results.outcome()
	}
	if err != nil {
		return fmt.Errorf("%w\nthe evidence is kept in %s", err, o.output)
	}
	return os.RemoveAll(o.output)
}

// soakProject runs a project's rounds, and keeps the directories of those that failed.
func soakProject(o options, number int, results *proofTotals) error {
	p, err := newProject(o, number)
	if err != nil {
		return err
	}
	defer p.backend.close()
	if err := p.prepare(); err != nil {
		return fmt.Errorf("seed %d, project %d: %w", o.seed, number, err)
	}
	failuresBefore := results.failures
	for index := range scenarios {
		roundNumber := number*len(scenarios) + index
		if o.onlyRound != everyRound && o.onlyRound != roundNumber {
			continue
		}
		r := newRound(p, roundNumber)
		if err := r.run(results); err != nil {
			return errors.Join(err, fmt.Errorf("in %s; %s", r, r.rerun()))
		}
	}
	if results.failures > failuresBefore {
		return nil
	}
	return os.RemoveAll(p.dir)
}

// rng gives each project and each round its own random numbers, so that a round is the same when it is run alone.
func (o options) rng(project, round int) *rand.Rand {
	return rand.New(rand.NewPCG(o.seed, uint64(project)<<32|uint64(uint32(round))))
}

func pick[T any](rng *rand.Rand, choices []T) T { return choices[rng.IntN(len(choices))] }
