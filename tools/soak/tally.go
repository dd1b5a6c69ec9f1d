package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
)

type tally struct {
	rounds, disturbances int
	// changes counts a disturbance once if Terraform planned it and it reached a report, however many readings it had.
	changes            int
	byAct              map[act]int
	byReading          map[string]map[verdict]int
	noise, provedNoise int
	failures           int
}

func newTally() *tally {
	return &tally{byAct: map[act]int{}, byReading: map[string]map[verdict]int{}}
}

func (t *tally) countVerdict(read reading, got verdict) {
	if t.byReading[read.name] == nil {
		t.byReading[read.name] = map[verdict]int{}
	}
	t.byReading[read.name][got]++
}

func (t *tally) countRound(disturbances int, reported map[string]act) {
	t.rounds++
	t.disturbances += disturbances
	t.changes += len(reported)
	for _, done := range reported {
		t.byAct[done]++
	}
}

func (t *tally) outcome() error {
	switch {
	case t.failures > 0:
		return fmt.Errorf("%d failures", t.failures)
	case t.changes == 0:
		return fmt.Errorf("no change reached a report in %d rounds", t.rounds)
	}
	return nil
}

func (t *tally) print(out io.Writer) {
	fmt.Fprintf(out, "\n%d rounds made %d disturbances; %d were changes and reached a report:\n",
		t.rounds, t.disturbances, t.changes)
	for _, done := range slices.Sorted(maps.Keys(t.byAct)) {
		fmt.Fprintf(out, "%7d  %s\n", t.byAct[done], done)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\ntheir verdicts from")
	for _, column := range verdicts {
		fmt.Fprintf(table, "\t%s", column)
	}
	for _, name := range slices.Sorted(maps.Keys(t.byReading)) {
		fmt.Fprintf(table, "\n%s", name)
		for _, column := range verdicts {
			fmt.Fprintf(table, "\t%d", t.byReading[name][column])
		}
	}
	fmt.Fprintf(table, "\n\nuntouched noise of random %s to %s: %d of %d proved\n",
		oldReleases.random, newReleases.random, t.provedNoise, t.noise)
	_ = table.Flush()
}
