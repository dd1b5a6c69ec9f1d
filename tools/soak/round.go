package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// A disturbance is one act, with the values that it involves. Those that it does not involve are empty.
type disturbance struct {
	subject
	act act
	// configured is the value in the configuration of the earlier plan, and edited the one that takes its place.
	configured, edited literal
	// drifted is written to the object, and unlogged is applied between the two plans.
	drifted, unlogged literal
}

func (d disturbance) String() string {
	story := fmt.Sprintf("%s: %s was %s", d.act, d.attribute, d.configured)
	if d.unlogged != "" {
		story += fmt.Sprintf(", applied as %s", d.unlogged)
	}
	if d.edited != "" {
		story += fmt.Sprintf(", edited to %s", d.edited)
	}
	if d.drifted != "" {
		story += fmt.Sprintf(", set remotely to %s", d.drifted)
	}
	return story
}

// A round disturbs a project and plans it again.
type round struct {
	project      *project
	number       int
	scenario     scenario
	disturbances []disturbance
}

func newRound(p *project, number int) *round {
	dice := p.dice(p.number, number)
	r := &round{project: p, number: number, scenario: scenarios[number%len(scenarios)].completed(dice)}
	configured := p.earlierConfiguration().values
	for _, s := range p.subjects {
		chosen, isTouched := r.scenario.actOn(dice, s)
		if !isTouched {
			continue
		}
		d := disturbance{subject: s, act: chosen, configured: configured[s.address()]}
		switch chosen {
		case edit:
			d.edited = s.variant(dice)
		case drift:
			d.drifted = s.variant(dice)
		case editAndDrift:
			d.edited, d.drifted = s.variant(dice), s.variant(dice)
		case driftUndone:
			d.drifted = s.appliedValue()
		case revert, otherState:
			d.unlogged = s.variant(dice)
		}
		r.disturbances = append(r.disturbances, d)
	}
	if r.scenario.editProviderBlock {
		r.disturbances = append(r.disturbances, regionMove(endpointByBlock, providerBlockEdit))
	}
	if r.scenario.changeEnvironment {
		r.disturbances = append(r.disturbances, regionMove(endpointByEnvironment, environmentChange))
	}
	return r
}

func regionMove(endpoint string, by act) disturbance {
	moved := subject{place: place{resourceType: endpointType, attribute: "region"}, name: endpoint}
	return disturbance{subject: moved, act: by, configured: quote(string(north)), edited: quote(string(south))}
}

func (r *round) String() string {
	return fmt.Sprintf("round %d (%s, %s)", r.number, r.project.backend, r.scenario)
}

func (r *round) rerun() string {
	o := r.project.options
	return fmt.Sprintf("rerun: go run ./tools/soak -binary %s -seed %d -resources %d -round %d",
		o.binary, o.seed, o.resources, r.number)
}

// dir is the round's evidence folder. It stands beside the project's history.
func (r *round) dir() string { return filepath.Join(r.project.dir, fmt.Sprintf("round-%d", r.number)) }

func (r *round) run(results *tally) error {
	if err := os.Mkdir(r.dir(), 0o700); err != nil {
		return err
	}
	if err := r.project.rewind(); err != nil {
		return err
	}
	if err := r.applyUnlogged(); err != nil {
		return err
	}
	if err := r.changeObjects(); err != nil {
		return err
	}
	later, err := r.planAgain()
	if err != nil {
		return err
	}
	failuresBefore := results.failures
	if err := r.judge(later, results); err != nil || results.failures > failuresBefore {
		return err
	}
	return os.RemoveAll(r.dir())
}

func (r *round) applyUnlogged() error {
	if r.scenario.unloggedApply == "" {
		return nil
	}
	p := r.project
	if r.scenario.unloggedApply == otherState {
		if err := p.backend.forget(); err != nil {
			return err
		}
	}
	c := p.earlierConfiguration()
	for _, d := range r.disturbances {
		if d.unlogged != "" {
			c.values[d.address()] = d.unlogged
		}
	}
	if err := p.install(p.workspace(), c); err != nil {
		return err
	}
	return p.workspace().apply()
}

func (r *round) changeObjects() (err error) {
	for _, d := range r.disturbances {
		switch {
		case d.act == deletion:
			err = r.project.remote.delete(d.subject)
		case d.drifted != "":
			err = r.project.remote.set(d.subject, d.drifted)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *round) planAgain() (plan, error) {
	w, c := r.project.workspace(), r.project.earlierConfiguration()
	w.core = r.scenario.core
	if r.scenario.changeEnvironment {
		w.environmentRegion = south
	}
	if r.scenario.editProviderBlock {
		c.pinnedRegion = south
	}
	if r.scenario.upgradeProviders {
		c.releases = newReleases
	}
	for _, d := range r.disturbances {
		if d.edited != "" {
			c.values[d.address()] = d.edited
		}
	}
	if err := r.project.install(w, c); err != nil {
		return nil, err
	}
	runPlan := w.tracePlan
	if r.scenario.evidence == recordings {
		runPlan = w.recordPlan
	}
	if err := runPlan(r.dir()); err != nil {
		return nil, err
	}
	return w.keepPlan(r.dir())
}
