package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// patchesCheck has fix patch a noisy configuration. It then applies two workspaces without the patch, and again, from
// the same start, with it. The second workspace starts empty, so it sends every argument and runs every provisioner.
var patchesCheck = check{
	name:      "patches",
	trial:     "one noisy value with its other uses, which must deploy the same with and without the patch from fix",
	roundSize: 100,
	runRound:  runPatches,
}

var patchedSources = []source{
	fromLiteral, fromLocal, fromLocal, fromLocalMap, fromDefault, fromDefault, fromModuleOutput,
	fromVarFile("terraform.tfvars", false),
	fromVarFile("values.auto.tfvars.json", false),
}

const secondVarFile = secondWorkspace + ".tfvars"

// A fixMode is how a round runs fix.
type fixMode string

const (
	plainFix    fixMode = "fix"
	targetedFix fixMode = "fix with -target"
	uneditedFix fixMode = "fix --unedited"
)

type patchTrial struct {
	number    int
	noise     noisyValue
	source    source
	placement placement
	variation variation
	uses      []otherUse
	// usesAreNew leaves the other uses out of the first apply.
	usesAreNew bool
	// isEdit makes the trial a real edit, on the branch, that only looks like noise: its API keeps every byte.
	isEdit bool
	// address is the noisy resource's.
	address string
}

func newPatchTrial(rng *rand.Rand, number int, mode fixMode) *patchTrial {
	t := &patchTrial{number: number, noise: pick(rng, noisyValues), source: pick(rng, patchedSources)}
	t.placement = choosePlacement(rng, t.source)
	t.variation = pick(rng, []variation{
		sameEverywhere, sameEverywhere, sameEverywhere, sameEverywhere, sameEverywhere,
		byWorkspace, byVarFile, byInstance, byCaller,
	})
	switch t.variation {
	case byCaller:
		t.placement = inRoot
	case byVarFile:
		t.source = pick(rng, []source{fromDefault, fromVarFile("terraform.tfvars", false)})
		t.placement = pick(rng, []placement{inRoot, inRoot, inRoot, passedToChild})
	}
	for range pick(rng, []int{0, 1, 1, 2}) {
		t.uses = append(t.uses, pick(rng, otherUses))
	}
	if mode != uneditedFix {
		t.usesAreNew, t.isEdit = oneIn(rng, 3), oneIn(rng, 12)
	}
	if t.isEdit {
		t.noise = noisyValue{"quirk_verbatim_setting", "protocol", `"TCP"`, `"UDP"`, false}
	}
	return t
}

func (t *patchTrial) String() string {
	parts := []string{t.noise.attribute + " from " + t.source.name, string(t.placement), string(t.variation)}
	for _, use := range t.uses {
		parts = append(parts, "also in "+use.name)
	}
	if t.isEdit {
		parts = append(parts, "edited on the branch")
	}
	return strings.Join(parts, ", ")
}

// mustBePatched keeps a tftrace that patches nothing from passing.
func (t *patchTrial) mustBePatched() bool {
	return t.noise.isNormalised && len(t.uses) == 0 && t.variation == sameEverywhere
}

// A stage is how far a round's configuration has come.
type stage int

const (
	applied stage = iota
	onMain
	onBranch
)

func (t *patchTrial) write(root module, at stage, arguments string) {
	name, value := trialName(t.number), t.noise.value
	if t.isEdit && at == onBranch {
		value = literal(strings.ToLower(string(value)))
	}
	m, expression := t.placement.declare(root, t.source, name, value)
	t.writeNoisyResource(m, name, expression)
	if t.variation == byVarFile {
		root.set(secondVarFile, name, t.noise.another)
	}
	if t.placement != inRoot && len(t.uses) > 0 {
		m.write(name+"_noise", alwaysPlannedBlock)
	}
	if t.usesAreNew && at == applied {
		return
	}
	fill := strings.NewReplacer(
		"VALUE", t.noise.asString(expression), "UNKNOWN", alwaysPlanned+".revision", "ARGUMENTS", arguments)
	for i, use := range t.uses {
		useName := fmt.Sprintf("%s_use%d", name, i)
		m.write(useName, fill.Replace(use.block))
		if use.isOutput && t.placement != inRoot {
			root.write(useName, block(`output "NAME"`, "value = module."+name+".NAME"))
		}
	}
}

func (t *patchTrial) writeNoisyResource(m module, name, expression string) {
	naming := `name = "NAME"`
	switch t.variation {
	case byWorkspace:
		expression = fmt.Sprintf("%s ? %s : %s", isSecond, t.noise.another, expression)
	case byInstance:
		naming = fmt.Sprintf("for_each = { a = %s, b = %s }\nname = \"NAME_${each.key}\"", expression, t.noise.another)
		expression = "each.value"
	case byCaller:
		m.write(name, block(`module "NAME_b"`,
			`source = "./modules/NAME"`, `caller = "b"`, "value = "+string(t.noise.another)))
		m = m.call(name, expression)
		m.write(name, `variable "caller" { default = "a" }`)
		naming, expression = `name = "NAME_${var.caller}"`, "var.value"
	}
	header := fmt.Sprintf(`resource %q "NAME"`, t.noise.resourceType)
	m.write(name, block(header, naming, t.noise.attribute+" = "+expression))
	t.address = m.address(t.noise.resourceType + "." + name)
}

func patchesConfiguration(repo repository, trials []*patchTrial, at stage) files {
	root := repo.rootModule()
	root.add(secondVarFile, "")
	root.write("noise", alwaysPlannedBlock)
	for _, t := range trials {
		t.write(root, at, repo.provisionerArguments())
	}
	return root.files
}

func runPatches(r *trialRound) error {
	mode := []fixMode{plainFix, targetedFix, uneditedFix}[r.number%3]
	var trials []*patchTrial
	for _, number := range r.trialNumbers() {
		trials = append(trials, newPatchTrial(r.trialRNG(number), number, mode))
	}
	repo, err := newRepository(r)
	if err != nil {
		return err
	}
	if err := prepareForFix(repo, trials, oneIn(r.roundRNG(), 2)); err != nil {
		return err
	}
	patch := filepath.Join(r.dir(), "fix.patch")
	isEmpty, err := writePatch(repo, mode, trials, patch)
	if err != nil {
		return err
	}
	without, err := repo.applyAndRestore()
	if err != nil {
		return err
	}
	if !isEmpty {
		if err := repo.git("apply", patch); err != nil {
			return err
		}
	}
	with, err := repo.applyAndRestore()
	if err != nil {
		return err
	}
	verifyPatch(r, mode, trials, without, with)
	return nil
}

func prepareForFix(repo repository, trials []*patchTrial, commitsEdits bool) error {
	if err := os.MkdirAll(repo.provisionerArguments(), 0o700); err != nil {
		return err
	}
	if err := repo.deploy(patchesConfiguration(repo, trials, applied)); err != nil {
		return err
	}
	for _, args := range [][]string{{"workspace", "new", secondWorkspace}, {"workspace", "select", "default"}} {
		if _, err := repo.run(repo.terraform(args...)); err != nil {
			return err
		}
	}
	if err := repo.save(patchesConfiguration(repo, trials, onMain)); err != nil {
		return err
	}
	if err := repo.startBranch(); err != nil {
		return err
	}
	if err := repo.save(patchesConfiguration(repo, trials, onBranch)); err != nil || !commitsEdits {
		return err
	}
	return repo.commit()
}

// writePatch runs fix, and keeps what it says beside the patch.
func writePatch(repo repository, mode fixMode, trials []*patchTrial, file string) (isEmpty bool, err error) {
	args := []string{"fix", "--binary", repo.corePath()}
	switch mode {
	case uneditedFix:
		args = append(args, "--unedited")
	case targetedFix:
		args = append(args, "--")
		for _, t := range trials {
			args = append(args, "-target="+t.address)
		}
	}
	var notes bytes.Buffer
	command := repo.command(repo.binary, args...)
	command.Stderr = &notes
	patch, err := repo.run(command)
	if err != nil {
		return false, err
	}
	if err := os.WriteFile(file+".txt", notes.Bytes(), 0o600); err != nil {
		return false, err
	}
	return len(patch) == 0, os.WriteFile(file, patch, 0o600)
}

func verifyPatch(r *trialRound, mode fixMode, trials []*patchTrial, without, with deployment) {
	describe := func(name string) string {
		return fmt.Sprintf("after %s, %s holds %#q, not %#q", mode, name, with.contents[name], without.contents[name])
	}
	differences := without.contents.differences(with.contents)
	for _, t := range trials {
		isOwn := func(name string) bool { return ownerOf(name) == trialName(t.number) }
		own := slices.IndexFunc(differences, isOwn)
		if own >= 0 {
			r.fail(t.number, "%s; %s", describe(differences[own]), t)
		}
		differences = slices.DeleteFunc(differences, isOwn)
		r.count("trials that deploy the same", own < 0)

		isPatched := with.planned[t.address] < without.planned[t.address]
		switch {
		case without.planned[t.address] == 0:
			r.fail(t.number, "%s tests nothing: Terraform does not plan it; %s", t.address, t)
		case t.mustBePatched() && !isPatched:
			r.fail(t.number, "%s is plain noise, but %s did not end it; %s", t.address, mode, t)
		}
		r.count("trials that are patched", isPatched)
		if len(t.uses) > 0 {
			r.count("trials with other uses that are patched", isPatched)
		}
	}
	for _, name := range differences {
		r.fail(every, "%s", describe(name))
	}
}
