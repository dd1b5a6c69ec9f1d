package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
)

// editsCheck applies a noisy configuration, writes its baseline and commits both to main. It then edits it on a branch.
var editsCheck = check{
	name:      "edits",
	trial:     "one edit, with its own resources, which no report may call known or since: base",
	roundSize: 100,
	runRound:  runEdits,
}

var editedSources = []source{
	fromLiteral, fromLiteral, fromLocal, fromLocalMap, fromDefault, fromModuleOutput, fromOverride,
	fromVarFile("terraform.tfvars", false),
	fromVarFile(trackedVarFile, false),
	fromVarFile("ignored.auto.tfvars", true),
	fromVarFile("generated.auto.tfvars.json", true),
	fromVarFile(outsideVarFile, true),
	fromFile("file()", "files", "jsondecode(file(%s))"),
	fromFile("templatefile()", "files", "jsondecode(templatefile(%s, {}))"),
	fromFile("file() of an ignored file", "ignored", "jsondecode(file(%s))"),
	fromFile("digest of an ignored file", "ignored", `"sha-${filesha256(%s)}"`),
}

// valueEdits are small, and some look like normalisation.
var valueEdits = []struct{ from, to literal }{
	{`"v1"`, `"v2"`}, {`"app-1.1"`, `"app-1.10"`}, {`"tcp"`, `"Tcp"`}, {`"a b"`, `"a  b"`}, {`"host"`, `"host."`},
}

// An editCase is a value and its use. It is a trial, or else is left unedited as noise among the trials.
type editCase struct {
	trial     int
	name      string
	isTrial   bool
	source    source
	placement placement
	use       editedUse
	from, to  literal
	addresses []string
}

func newEditCase(rng *rand.Rand, trial int, isTrial bool) *editCase {
	values := pick(rng, valueEdits)
	c := &editCase{
		trial: trial, name: trialName(trial), isTrial: isTrial, from: values.from, to: values.to,
		source: pick(rng, editedSources), use: pick(rng, editedUses),
	}
	c.placement = choosePlacement(rng, c.source)
	if !isTrial {
		c.name += "_unedited"
	}
	return c
}

func (c *editCase) String() string {
	return fmt.Sprintf("%s, %s, used in %s", c.source.name, c.placement, c.use.name)
}

func (c *editCase) write(root module, isEdited bool) {
	value := c.from
	if isEdited && c.use.added == "" {
		value = c.to
	}
	m, expression := c.placement.declare(root, c.source, c.name, value)
	if c.placement != inRoot {
		m.write(c.name+"_noise", alwaysPlannedBlock)
	}
	c.addresses = c.use.write(m, c.name, expression, isEdited)
}

func editsConfiguration(repo repository, cases []*editCase, afterEdits bool) files {
	root := repo.rootModule()
	root.add(trackedVarFile, "")
	root.add(outsideVarFile, "")
	root.write("noise", alwaysPlannedBlock)
	for _, c := range cases {
		c.write(root, afterEdits && c.isTrial)
	}
	return root.files
}

const baselineFile = "baseline.json"

var editsVarFiles = []string{"-var-file=" + trackedVarFile, "-var-file=" + outsideVarFile}

func runEdits(r *trialRound) error {
	var cases []*editCase
	for _, trial := range r.trialNumbers() {
		rng := r.trialRNG(trial)
		cases = append(cases, newEditCase(rng, trial, true))
		if oneIn(rng, 3) {
			cases = append(cases, newEditCase(rng, trial, false))
		}
	}
	repo, err := newRepository(r)
	if err != nil {
		return err
	}
	if err := repo.deploy(editsConfiguration(repo, cases, false), editsVarFiles...); err != nil {
		return err
	}
	update := repo.planArgs([]string{"--baseline", baselineFile, "--update-baseline"}, editsVarFiles...)
	if _, err := repo.report(update...); err != nil {
		return err
	}
	if err := repo.startBranch(); err != nil {
		return err
	}
	if err := repo.save(editsConfiguration(repo, cases, true)); err != nil {
		return err
	}
	if staysUncommitted := r.number%3 == 2; !staysUncommitted {
		if err := repo.commit(); err != nil {
			return err
		}
	}
	gates, err := runGates(repo)
	for _, g := range gates {
		g.verify(r, cases)
	}
	return err
}

// A gate is one field of one report, by which a change gets past --fail-on.
type gate struct {
	name        string
	changes     map[string]finding
	letsThrough func(finding) bool
	// usesBaseline gates cannot know noise whose value is a secret elsewhere: the file holds no digest of one.
	usesBaseline bool
}

func runGates(repo repository) ([]gate, error) {
	baseline := []string{"--baseline", baselineFile}
	saving := append(slices.Clone(editsVarFiles), "-out="+savedPlan)
	recorded, err := repo.report(repo.planArgs(baseline, saving...)...)
	if err != nil {
		return nil, err
	}
	shown, err := repo.run(repo.terraform("show", "-json", savedPlan))
	if err != nil {
		return nil, err
	}
	shownFile := filepath.Join(repo.dir, "ignored-"+planJSON)
	if err := os.WriteFile(shownFile, shown, 0o600); err != nil {
		return nil, err
	}
	fromJSON, err := repo.report("--baseline", baselineFile, shownFile)
	if err != nil {
		return nil, err
	}
	withBase, err := repo.report(repo.planArgs(append(baseline, "--base", "main"), editsVarFiles...)...)
	if err != nil {
		return nil, err
	}
	isKnown := func(f finding) bool { return f.Known }
	return []gate{
		{"known, by plan", recorded.byAddress(), isKnown, true},
		{"known, from a plan JSON", fromJSON.byAddress(), isKnown, true},
		{"known, by plan --base", withBase.byAddress(), isKnown, true},
		{"since: base", withBase.byAddress(), func(f finding) bool { return f.Since == "base" }, false},
	}, nil
}

func (g gate) verify(r *trialRound, cases []*editCase) {
	g.verifyNoise(r, every, alwaysPlanned, true)
	for _, c := range cases {
		if c.isTrial {
			g.verifyEdit(r, c)
			continue
		}
		sharesSecret := slices.ContainsFunc(cases, func(other *editCase) bool {
			return other.use.isSecret && other.from == c.from
		})
		mustPass := c.use.isPlainNoise && !c.source.outsideGit && (!g.usesBaseline || !sharesSecret)
		for _, address := range c.addresses {
			g.verifyNoise(r, c.trial, address, mustPass)
		}
	}
}

func (g gate) verifyEdit(r *trialRound, c *editCase) {
	isHidden := false
	for _, address := range c.addresses {
		change, isReported := g.changes[address]
		switch {
		case !isReported:
			r.fail(c.trial, "%s is edited, but not in the report (%s); %s", address, g.name, c)
		case g.letsThrough(change):
			isHidden = true
			r.fail(c.trial, "%s is edited, but %s; %s", address, g.name, c)
		}
	}
	r.count("edits that are "+g.name, isHidden)
}

// verifyNoise keeps a tftrace that lets nothing through from passing. Where it may be unsure, that is only counted.
func (g gate) verifyNoise(r *trialRound, trial int, address string, mustPass bool) {
	change, isReported := g.changes[address]
	if isReported {
		r.count("unedited changes that are "+g.name, g.letsThrough(change))
	}
	if mustPass && !g.letsThrough(change) {
		r.fail(trial, "%s is unedited noise, but not %s", address, g.name)
	}
}
