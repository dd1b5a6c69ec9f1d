package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// This file has tftrace report from a plain log in its own directory: with the saved plan that the log names, and
// then with only the state and the configuration.

const (
	plainLog    = "plain.log"
	printedPlan = "plan.txt"
	plainPlan   = "plain.tfplan"
)

// plantedResources change only in the plain log's plan. They have a secret that a variable marks, values made of it,
// and one that only the schema marks.
const plantedResources = `
variable "edition" { default = "old" }

locals { planted = sensitive("PLANTED-marked-${var.edition}") }

resource "quirk_thing" "planted" {
  name   = "planted"
  value  = "before ${local.planted} after"
  tags   = { shouted = upper(local.planted) }
  secret = "PLANTED-schema-${var.edition}"

  rule { cidr = local.planted }
}

resource "terraform_data" "planted" { input = { within = [local.planted] } }
`

const plantedPrefix = "PLANTED-"

var plantedAddresses = []string{"quirk_thing.planted", "terraform_data.planted"}

// plainPlan plans as a user does who has set only TF_LOG.
func (w workdir) plainPlan(evidence string) error {
	var log bytes.Buffer
	plan := w.terraform("plan", "-no-color", "-var=edition=new", "-out="+filepath.Join(evidence, plainPlan))
	plan.Env, plan.Stderr = append(plan.Env, "TF_LOG=trace"), &log
	printed, err := w.run(plan)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(evidence, printedPlan), printed, 0o600); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(evidence, plainLog), log.Bytes(), 0o600)
}

// verifyPlain fails a real change that is called spurious, and a secret that is printed.
func (r *round) verifyPlain(later plan, changes []mutation, results *proofTotals) error {
	w := r.project.workdir()
	if r.scenario.changeEnvironment {
		w.environmentRegion = south
	}
	if err := w.plainPlan(r.dir()); err != nil {
		return err
	}
	secrets := []string{plantedPrefix, ""}
	if err := json.Unmarshal(later[knownNoise[0]].Before["result"], &secrets[1]); err != nil {
		return fmt.Errorf("%s has no password: %w", knownNoise[0], err)
	}
	log, saved := filepath.Join(r.dir(), plainLog), filepath.Join(r.dir(), plainPlan)
	withSaved := reportCommand{name: "plain log, saved plan", args: []string{log}, uses: []string{"saved-plan"}}
	if err := r.verifyPlainReport(withSaved, changes, secrets, results); err != nil {
		return err
	}
	if r.project.backend.server != nil {
		// The log names no state of the http backend.
		return nil
	}
	if err := os.Rename(saved, saved+".moved"); err != nil {
		return err
	}
	for _, command := range []reportCommand{
		{name: "plain log, state", args: []string{log}, uses: []string{"state", "configuration"}},
		{
			name: "plain log, printed plan, state", args: []string{log, filepath.Join(r.dir(), printedPlan)},
			uses: []string{"state", "plan-text"},
		},
	} {
		if err := r.verifyPlainReport(command, changes, secrets, results); err != nil {
			return err
		}
	}
	return nil
}

func (r *round) verifyPlainReport(
	command reportCommand, changes []mutation, secrets []string, results *proofTotals,
) error {
	w := r.project.workdir()
	found, err := command.findings(w, w.dir)
	if err != nil {
		return err
	}
	r.verifyChanges(found, changes, command, results)
	for _, address := range plantedAddresses {
		if got := found[address].Verdict; got == "" || got == spurious {
			r.fail(results, command, fmt.Sprintf("%s is edited, but its verdict is %q", address, got))
		}
	}
	for _, options := range [][]string{
		{"--show-values", "--format=json"}, {"--show-values", "--verbose"}, {"--show-values", "--format=markdown"},
		{"show", plantedAddresses[0]}, {"show", knownNoise[0]},
	} {
		printed, err := w.run(w.command(w.binary, slices.Concat(options, command.args)...))
		if err != nil {
			return err
		}
		results.searched++
		if slices.ContainsFunc(secrets, func(secret string) bool { return bytes.Contains(printed, []byte(secret)) }) {
			r.fail(results, command, fmt.Sprintf("a secret is printed with %q", options))
		}
	}
	return nil
}
