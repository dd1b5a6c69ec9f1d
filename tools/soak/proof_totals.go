package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
)

type proofTotals struct {
	rounds, mutations int
	// changes counts a mutation once if Terraform planned it and it reached a report, however many reports list it.
	changes            int
	byKind             map[mutationKind]int
	byCommand          map[string]map[verdict]int
	noise, provedNoise int
	// searched counts the outputs that were searched for the planted secrets.
	searched int
	failures int
}

func newProofTotals() *proofTotals {
	return &proofTotals{byKind: map[mutationKind]int{}, byCommand: map[string]map[verdict]int{}}
}

func (t *proofTotals) countVerdict(command reportCommand, got verdict) {
	if t.byCommand[command.name] == nil {
		t.byCommand[command.name] = map[verdict]int{}
	}
	t.byCommand[command.name][got]++
}

func (t *proofTotals) countRound(mutations int, reported map[string]mutationKind) {
	t.rounds++
	t.mutations += mutations
	t.changes += len(reported)
	for _, done := range reported {
		t.byKind[done]++
	}
}

func (t *proofTotals) outcome() error {
	switch {
	case t.failures > 0:
		return fmt.Errorf("%d failures", t.failures)
	case t.changes == 0:
		return fmt.Errorf("no change reached a report in %d rounds", t.rounds)
	}
	return nil
}

func (t *proofTotals) print(out io.Writer) {
	fmt.Fprintf(out, "\n%d rounds made %d mutations; %d were changes and reached a report:\n",
		t.rounds, t.mutations, t.changes)
	for _, done := range slices.Sorted(maps.Keys(t.byKind)) {
		fmt.Fprintf(out, "%7d  %s\n", t.byKind[done], done)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\ntheir verdicts from")
	for _, column := range verdicts {
		fmt.Fprintf(table, "\t%s", column)
	}
	for _, name := range slices.Sorted(maps.Keys(t.byCommand)) {
		fmt.Fprintf(table, "\n%s", name)
		for _, column := range verdicts {
			fmt.Fprintf(table, "\t%d", t.byCommand[name][column])
		}
	}
	fmt.Fprintf(table, "\n\nuntouched noise of random %s to %s: %d of %d proved\n",
		oldReleases.random, newReleases.random, t.provedNoise, t.noise)
	fmt.Fprintf(table, "outputs of a plain log that were searched for secrets: %d\n", t.searched)
	_ = table.Flush()
}
