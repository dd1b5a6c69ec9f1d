package main

import (
	"errors"
	"fmt"
	"maps"
)

// verify compares each report of the round with what Terraform planned.
func (r *round) verify(later plan, results *proofTotals) error {
	var changes []mutation
	for _, d := range r.mutations {
		if d.isChange(r.project.earlierPlan[d.address()], later[d.address()]) {
			changes = append(changes, d)
		} else if d.resourceType == endpointType {
			return fmt.Errorf("%s tests nothing: it did not change %s", d.kind, d.address())
		}
	}
	if len(changes) == 0 {
		return errors.New("the round tests nothing: Terraform planned none of its changes")
	}
	reported := map[string]mutationKind{}
	for _, command := range reportCommands[r.scenario.evidence] {
		if r.scenario.unloggedApply == otherState {
			command = command.withoutHistory()
		}
		found, err := command.findings(r.project.workdir(), r.dir())
		if err != nil {
			return err
		}
		maps.Copy(reported, r.verifyChanges(found, changes, command, results))
		if command.provesNoise && r.scenario.provesNoise() {
			r.verifyNoise(found, command, results)
		}
	}
	if r.scenario.evidence == traces {
		if err := r.verifyPlain(later, changes, results); err != nil {
			return err
		}
	}
	results.countRound(len(r.mutations), reported)
	fmt.Printf("%s: %d changes, %d in all\n", r, len(reported), results.changes)
	return nil
}

// verifyChanges returns those of the changes that one report lists.
func (r *round) verifyChanges(found map[string]finding, changes []mutation, command reportCommand,
	results *proofTotals) map[string]mutationKind {
	reported := map[string]mutationKind{}
	for _, d := range changes {
		got, isReported := found[d.address()]
		if !isReported {
			r.fail(results, command, fmt.Sprintf("%s is planned, but not in the report; %s", d.address(), d))
			continue
		}
		reported[d.address()] = d.kind
		results.countVerdict(command, got.Verdict)
		if got.Verdict == spurious {
			r.fail(results, command, fmt.Sprintf("%s is called spurious (%s); %s", d.address(), got.Cause, d))
		}
	}
	return reported
}

// verifyNoise keeps a tftrace that proves nothing from passing.
func (r *round) verifyNoise(found map[string]finding, command reportCommand, results *proofTotals) {
	for _, address := range knownNoise {
		results.noise++
		if got := found[address].Verdict; got != spurious {
			r.fail(results, command, fmt.Sprintf("%s is untouched noise, but its verdict is %q", address, got))
			continue
		}
		results.provedNoise++
	}
}

func (r *round) fail(results *proofTotals, command reportCommand, problem string) {
	results.failures++
	fmt.Printf("FAIL %s\n     in %s\n     see: cd %s && %s\n     %s\n",
		problem, r, r.dir(), command.commandLine(), r.rerun())
}
