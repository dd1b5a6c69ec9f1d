//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

type result struct {
	benchmark
	pair              pairing
	subject, baseline usage
}

// compare takes turns between the two commands, so that a busy moment slows both.
func compare(space workspace, b benchmark, pair pairing) (result, error) {
	if err := checkReport(pair, space.jq()); err != nil {
		return result{}, err
	}
	measured := result{benchmark: b, pair: pair}
	for range b.runs {
		if err := measured.subject.addRun(pair.subject); err != nil {
			return result{}, err
		}
		if err := measured.baseline.addRun(pair.baseline); err != nil {
			return result{}, err
		}
	}
	return measured, nil
}

// addRun keeps the least CPU time and the most memory.
func (u *usage) addRun(c command) error {
	used, err := c.run(io.Discard)
	if u.cpu == 0 || used.cpu < u.cpu {
		u.cpu = used.cpu
	}
	u.rss = max(u.rss, used.rss)
	return err
}

func checkReport(pair pairing, jq string) error {
	asJSON := pair.subject
	// The last --format counts, and what follows -- is another program's.
	end := slices.Index(asJSON.args, "--")
	if end < 0 {
		end = len(asJSON.args)
	}
	asJSON.args = slices.Insert(slices.Clone(asJSON.args), end, "--format", "json")
	// A child's peak memory starts at this program's, so a long report is never held whole.
	output, err := os.CreateTemp("", "report")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(output.Name()) }()
	defer output.Close()
	if _, err := asJSON.run(output); err != nil {
		return err
	}
	var counted strings.Builder
	if _, err := (command{args: []string{jq, ".changes | length", output.Name()}}).run(&counted); err != nil {
		return fmt.Errorf("reading the report: %w", err)
	}
	if count := strings.TrimSpace(counted.String()); count != strconv.Itoa(pair.changes) {
		return fmt.Errorf("tftrace reported %s changes, and the plan has %d", count, pair.changes)
	}
	return nil
}

func (r result) ratio() float64 { return r.subject.cpu.Seconds() / r.baseline.cpu.Seconds() }

func (r result) target() string {
	target, met := fmt.Sprintf("%gx", r.maxRatio), r.ratio() <= r.maxRatio
	if r.maxRSS > 0 {
		target += fmt.Sprintf(", %d MB", r.maxRSS/megabyte)
		met = met && r.subject.rss <= r.maxRSS
	}
	if met {
		return target + ": met"
	}
	return target + ": MISSED"
}

func printTable(w io.Writer, results []result) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tINPUT\tCPU\tPEAK RSS\tBASELINE\tITS CPU\tITS RSS\tRATIO\tTARGET")
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%s\t%.3f s\t%d MB\t%s\t%.3f s\t%d MB\t%.2fx\t%s\n",
			r.name, r.pair.input, r.subject.cpu.Seconds(), r.subject.rss/megabyte,
			r.pair.baselineName, r.baseline.cpu.Seconds(), r.baseline.rss/megabyte, r.ratio(), r.target())
	}
	return table.Flush()
}
