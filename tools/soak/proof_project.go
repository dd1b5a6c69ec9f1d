package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// A project is applied and planned once, with the old releases. That is the history of each of its rounds.
type project struct {
	options
	number        int
	dir           string
	testResources []testResource
	backend       *backend
	api           mockAPI

	appliedState []byte
	earlierPlan  plan
}

func newProject(o options, number int) (*project, error) {
	p := &project{options: o, number: number, dir: filepath.Join(o.output, fmt.Sprintf("project-%d", number))}
	p.backend = &backend{file: filepath.Join(p.dir, "terraform.tfstate")}
	p.api = mockAPI{dir: filepath.Join(p.workdir().dir, "remote")}
	rng := o.rng(number, every)
	order := rng.Perm(len(attributeSpecs))
	for i := range o.resources {
		p.testResources = append(p.testResources, newTestResource(rng, i, attributeSpecs[order[i%len(order)]]))
	}
	if err := p.api.create(); err != nil {
		return nil, err
	}
	if number%2 == 0 {
		p.backend.serve()
	}
	return p, nil
}

func (p *project) workdir() workdir {
	return workdir{options: p.options, dir: filepath.Join(p.dir, "work"), core: oldTerraform, environmentRegion: north}
}

// history is the evidence directory of the apply and the earlier plan.
func (p *project) history() string { return filepath.Join(p.dir, historyDir) }

const historyDir = "history"

func (p *project) savedObjects() string { return filepath.Join(p.history(), "objects") }

func (p *project) prepare() error {
	if err := os.Mkdir(p.history(), 0o700); err != nil {
		return err
	}
	if err := p.applyOnce(); err != nil {
		return err
	}
	for _, s := range p.testResources {
		if s.followedDrift == "" {
			continue
		}
		if err := p.api.set(s, s.followedDrift); err != nil {
			return err
		}
	}
	if err := p.api.saveTo(p.savedObjects()); err != nil {
		return err
	}
	return p.planEarlier()
}

func (p *project) applyOnce() (err error) {
	applied := p.earlierConfiguration()
	for _, s := range p.testResources {
		applied.values[s.address()] = s.appliedValue()
	}
	if err := p.install(p.workdir(), applied); err != nil {
		return err
	}
	if err := p.workdir().traceApply(p.history()); err != nil {
		return err
	}
	p.appliedState, err = p.backend.read()
	return err
}

func (p *project) planEarlier() (err error) {
	w := p.workdir()
	if err := p.configure(p.earlierConfiguration()); err != nil {
		return err
	}
	if err := w.recordPlan(p.history()); err != nil {
		return err
	}
	if err := w.tracePlan(p.history()); err != nil {
		return err
	}
	p.earlierPlan, err = w.keepPlan(p.history())
	return err
}

// earlierConfiguration returns a copy of what the earlier plan ran with.
func (p *project) earlierConfiguration() configuration {
	c := configuration{releases: oldReleases, pinnedRegion: north, values: values{}}
	for _, s := range p.testResources {
		c.values[s.address()] = s.appliedValue()
		if s.followedDrift != "" {
			c.values[s.address()] = s.followedDrift
		}
	}
	return c
}

// restore puts the state and the objects back as the earlier plan found them.
func (p *project) restore() error {
	if err := p.backend.write(p.appliedState); err != nil {
		return err
	}
	return p.api.restoreFrom(p.savedObjects())
}

func (p *project) configure(c configuration) error {
	hcl, err := c.render(p.backend.block(), p.testResources)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(p.workdir().dir, "main.tf"), []byte(hcl), 0o600)
}

func (p *project) install(w workdir, c configuration) error {
	if err := p.configure(c); err != nil {
		return err
	}
	return w.initialise()
}
