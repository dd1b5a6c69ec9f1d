// Package parser reads Terraform and OpenTofu logs and plans, with the dump files and lock files that belong to them.
package parser

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"

	"github.com/hashicorp/go-hclog"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// Log is one file to read: a log, a recording, a saved or a printed plan, or the output of `show -json` or
// `plan -json`.
type Log struct {
	// Reader gives the log, which Parse reads to its end.
	Reader io.Reader
	// Path is where the log lies, if anywhere. The lock file and the dump files are looked for beside it.
	Path string
}

// Options name the evidence that lies outside the logs. Each may be left empty.
type Options struct {
	// Lock and PreviousLock are the paths of the lock file, and of the one before an upgrade.
	Lock, PreviousLock string
	// Plan is the path of the last plan as `terraform show -json` prints it.
	Plan string
	// ProtocolDir is where the dump files are now.
	ProtocolDir string
	// Focus is an address whose states are read even if it does not change.
	Focus string
	// Logger is told what is read.
	Logger hclog.Logger
	// Dir stands in for the working directory. The lock file, the dump files and the units are looked for in it,
	// and relative paths start from it: those above, a Log's Path, and those that a log names.
	Dir string
}

// resolve makes a relative path start from Dir. An empty path stays empty.
func (o Options) resolve(path string) string {
	if o.Dir == "" || path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(o.Dir, path)
}

// Parse reads the logs in order and returns the last plan, or the last of each Terragrunt unit.
// Earlier runs become its history. An earlier plan of another state, or with changes outside the last plan's -target,
// is returned too, after that plan. Input without a plan is an error that names the cause.
func Parse(options Options, logs ...Log) ([]Run, error) {
	if options.Logger == nil {
		options.Logger = hclog.NewNullLogger()
	}
	scanner := tracelog.NewScanner()
	for _, log := range logs {
		if err := scan(scanner, log); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", cmp.Or(log.Path, "the log"), err)
		}
	}
	scanner.Finish()
	options.Logger.Debug("scanned", "logs", len(logs), "runs", scanner.Total, "units", len(scanner.Units))

	plans, err := choose(scanner)
	if err != nil {
		return nil, err
	}
	if err := addPlanFile(plans, options.resolve(options.Plan)); err != nil {
		return nil, err
	}
	locks, err := readLocks(options)
	if err != nil {
		return nil, err
	}
	states := newStateReader(options, scanner.Overwritten)
	for _, chosen := range plans {
		chosen.locate(findRootModule(chosen.merged, options))
		chosen.addSavedPlan(options)
		current, err := locks.currentFor(chosen.merged)
		if err != nil {
			return nil, err
		}
		chosen.addLocks(current, locks.previous)
		states.addTo(chosen)
		states.addRejections(chosen)
		chosen.addState(options)
		chosen.addConfiguration()
		chosen.addAPI()
		if chosen.contradicted != "" && options.Plan != "" {
			mismatch := fmt.Sprintf("its values for %s are not those in the dump files", chosen.contradicted.Config())
			return nil, errOtherPlan(options.Plan, mismatch)
		}
		options.Logger.Debug("chose a plan", "unit", chosen.Unit, "run", chosen.Position,
			"objects", len(chosen.objects), "calls", len(chosen.log.Calls), "history", len(chosen.history))
	}
	labelEarlierPlans(plans)
	runs := make([]Run, len(plans))
	for i, chosen := range plans {
		runs[i] = Run(evidence.Seal(chosen.withHistory()))
	}
	return runs, nil
}
