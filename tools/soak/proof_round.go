package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// A mutation is what a round does to one resource, such as an edit from "1.1" to "1.10". Unused values are empty.
type mutation struct {
	testResource
	kind mutationKind
	// configured is the value in the configuration of the earlier plan, and edited the one that replaces it.
	configured, edited literal
	// drifted is written to the object, and unlogged is applied between the two plans.
	drifted, unlogged literal
}

func (d mutation) String() string {
	description := fmt.Sprintf("%s: %s was %s", d.kind, d.attribute, d.configured)
	if d.unlogged != "" {
		description += fmt.Sprintf(", applied as %s", d.unlogged)
	}
	if d.edited != "" {
		description += fmt.Sprintf(", edited to %s", d.edited)
	}
	if d.drifted != "" {
		description += fmt.Sprintf(", set remotely to %s", d.drifted)
	}
	return description
}

// A round mutates a project and plans it again.
type round struct {
	project   *project
	number    int
	scenario  scenario
	mutations []mutation
}

func newRound(p *project, number int) *round {
	rng := p.rng(p.number, number)
	r := &round{project: p, number: number, scenario: scenarios[number%len(scenarios)].completed(rng)}
	configured := p.earlierConfiguration().values
	for _, s := range p.testResources {
		chosen, isTouched := r.scenario.chooseKind(rng, s)
		if !isTouched {
			continue
		}
		d := mutation{testResource: s, kind: chosen, configured: configured[s.address()]}
		switch chosen {
		case edit:
			d.edited = s.variant(rng)
		case drift:
			d.drifted = s.variant(rng)
		case editAndDrift:
			d.edited, d.drifted = s.variant(rng), s.variant(rng)
		case driftUndone:
			d.drifted = s.appliedValue()
		case revert, otherState:
			d.unlogged = s.variant(rng)
		}
		r.mutations = append(r.mutations, d)
	}
	if r.scenario.editProviderBlock {
		r.mutations = append(r.mutations, regionMove(endpointByBlock, providerBlockEdit))
	}
	if r.scenario.changeEnvironment {
		r.mutations = append(r.mutations, regionMove(endpointByEnvironment, environmentChange))
	}
	return r
}

func regionMove(endpoint string, kind mutationKind) mutation {
	moved := testResource{attributeSpec: attributeSpec{resourceType: endpointType, attribute: "region"}, name: endpoint}
	return mutation{testResource: moved, kind: kind, configured: quote(string(north)), edited: quote(string(south))}
}

func (r *round) String() string {
	return fmt.Sprintf("round %d (%s, %s)", r.number, r.project.backend, r.scenario)
}

func (r *round) rerun() string {
	o := r.project.options
	return fmt.Sprintf("rerun: go run ./tools/soak -binary %s -seed %d -resources %d -round %d proof",
		o.binary, o.seed, o.resources, r.number)
}

// dir is the round's evidence directory. It stands beside the project's history.
func (r *round) dir() string { return filepath.Join(r.project.dir, fmt.Sprintf("round-%d", r.number)) }

func (r *round) run(results *proofTotals) error {
	if err := os.Mkdir(r.dir(), 0o700); err != nil {
		return err
	}
	if err := r.project.restore(); err != nil {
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
	if err := r.verify(later, results); err != nil || results.failures > failuresBefore {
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
	for _, d := range r.mutations {
		if d.unlogged != "" {
			c.values[d.address()] = d.unlogged
		}
	}
	if err := p.install(p.workdir(), c); err != nil {
		return err
	}
	return p.workdir().apply()
}

func (r *round) changeObjects() (err error) {
	for _, d := range r.mutations {
		switch {
		case d.kind == deletion:
			err = r.project.api.delete(d.testResource)
		case d.drifted != "":
			err = r.project.api.set(d.testResource, d.drifted)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *round) planAgain() (plan, error) {
	w, c := r.project.workdir(), r.project.earlierConfiguration()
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
	for _, d := range r.mutations {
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
