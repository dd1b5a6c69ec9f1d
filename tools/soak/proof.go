package main

import (
	"errors"
	"fmt"
	"os"
)

// soakProof fails if tftrace calls a real change spurious.
//
// A project is a generated configuration that is applied and planned once. Each of its rounds starts from there,
// changes most of its resources, plans again, and has tftrace read the evidence in several ways.
func soakProof(o options) (err error) {
	results := newProofTotals()
	if o.onlyRound == every {
		for number := 0; err == nil && results.changes < o.changes; number++ {
			err = soakProject(o, number, results)
		}
	} else {
		err = soakProject(o, o.onlyRound/len(scenarios), results)
	}
	results.print(os.Stdout)
	if err != nil {
		return err
	}
	return results.outcome()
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
		if o.onlyRound != every && o.onlyRound != roundNumber {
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
