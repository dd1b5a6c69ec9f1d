package main

import (
	"encoding/json"
	"fmt"
	"slices"
)

// A report is the part of tftrace's JSON that the soak reads.
type report struct {
	Evidence []string
	Changes  []finding
}

type finding struct {
	// Unit is set for a change of an earlier plan of another state, which is reported too.
	Unit                  string
	Address, Cause, Since string
	Verdict               verdict
	Known                 bool
}

// report runs tftrace. The arguments start with the command, if there is one.
func (w workdir) report(args ...string) (report, error) {
	flagsEnd := slices.Index(append(slices.Clone(args), "--"), "--")
	command := w.command(w.binary, slices.Insert(slices.Clone(args), flagsEnd, "--format=json")...)
	var parsed report
	printed, err := w.run(command)
	if err != nil {
		return parsed, err
	}
	if err := json.Unmarshal(printed, &parsed); err != nil {
		return parsed, fmt.Errorf("%s: %w", command, err)
	}
	return parsed, nil
}

// planArgs returns the arguments of `tftrace plan FLAGS -- TERRAFORM ARGS`.
func (w workdir) planArgs(flags []string, terraformArgs ...string) []string {
	return slices.Concat([]string{"plan", "--binary", w.corePath()}, flags, []string{"--"}, terraformArgs)
}

func (r report) byAddress() map[string]finding {
	found := map[string]finding{}
	for _, change := range r.Changes {
		found[change.Address] = change
	}
	return found
}
