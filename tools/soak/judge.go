package main

import (
	"errors"
	"fmt"
)

// judge holds each reading of the round against what Terraform planned.
func (r *round) judge(later plan, results *tally) error {
	var changes []disturbance
	for _, d := range r.disturbances {
		if d.isChange(r.project.earlierPlan[d.address()], later[d.address()]) {
			changes = append(changes, d)
		} else if d.resourceType == endpointType {
			return fmt.Errorf("%s tests nothing: it did not change %s", d.act, d.address())
		}
	}
	if len(changes) == 0 {
		return errors.New("the round tests nothing: Terraform planned none of its changes")
	}
	reported := map[string]act{}
	for _, read := range readings[r.scenario.evidence] {
		if r.scenario.unloggedApply == otherState {
			read = read.withoutHistory()
		}
		found, err := read.findings(r.project.workspace(), r.dir())
		if err != nil {
			return err
		}
		for _, d := range changes {
			got, isReported := found[d.address()]
			if !isReported {
				r.fail(results, read, fmt.Sprintf("%s is planned, but not in the report; %s", d.address(), d))
				continue
			}
			reported[d.address()] = d.act
			results.countVerdict(read, got.Verdict)
			if got.Verdict == spurious {
				r.fail(results, read, fmt.Sprintf("%s is called spurious (%s); %s", d.address(), got.Cause, d))
			}
		}
		if read.provesNoise && r.scenario.provesNoise() {
			r.judgeNoise(found, read, results)
		}
	}
	results.countRound(len(r.disturbances), reported)
	fmt.Printf("%s: %d changes, %d in all\n", r, len(reported), results.changes)
	return nil
}

// judgeNoise keeps a tftrace that proves nothing from passing.
func (r *round) judgeNoise(found map[string]finding, read reading, results *tally) {
	for _, address := range knownNoise {
		results.noise++
		if got := found[address].Verdict; got != spurious {
			r.fail(results, read, fmt.Sprintf("%s is untouched noise, but its verdict is %q", address, got))
			continue
		}
		results.provedNoise++
	}
}

func (r *round) fail(results *tally, read reading, problem string) {
	results.failures++
	fmt.Printf("FAIL %s\n     in %s\n     see: cd %s && %s\n     %s\n", problem, r, r.dir(), read.commandLine(), r.rerun())
}
