package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// variablesCheck saves one plan with Terraform alone, and then through each command of tftrace that can save one.
var variablesCheck = check{
	name:      "variables",
	trial:     "one variable, set by up to five sources, which plan, plan --base and run must save as Terraform does",
	roundSize: 50,
	runRound:  runVariables,
}

// A variableType makes a value from the number of an input, so that the plan shows which input won.
type variableType struct {
	constraint string
	value      func(input int, text string) literal
	// use is the argument that takes VALUE.
	use string
}

func numberedText(input int, text string) literal { return quote(fmt.Sprintf("%d %s", input, text)) }

var variableTypes = []variableType{
	{"string", numberedText, "value = VALUE"},
	{"string", numberedText, "zone = VALUE"},
	{"number", func(input int, _ string) literal { return literal(strconv.Itoa(input)) }, "size = VALUE"},
	{"list(string)", func(input int, text string) literal { return "[" + numberedText(input, text) + `,"b"]` },
		"items = VALUE"},
	{"map(string)", func(input int, text string) literal { return `{"k":` + numberedText(input, text) + "}" },
		"tags = VALUE"},
}

// awkwardTexts break code that splits or quotes arguments in its own way.
var awkwardTexts = []string{"plain", "a  b", "it's", `say "hi"`, "a=b", "-out=x", "$HOME", `C:\dir`, "é", "two\nlines"}

type variableTrial struct {
	variableType
	number      int
	text        string
	isSensitive bool
	// isNew leaves the variable out of the base revision.
	isNew bool
	// setBy holds indexes of the round's inputs.
	setBy []int
}

func newVariableTrial(rng *rand.Rand, number int, inputs []*input) variableTrial {
	t := variableTrial{
		variableType: pick(rng, variableTypes), number: number, text: pick(rng, awkwardTexts),
		isSensitive: oneIn(rng, 8), isNew: oneIn(rng, 5), setBy: rng.Perm(len(inputs))[:1+rng.IntN(4)],
	}
	// Most variables have a default, into which a value that gets lost turns without an error.
	if !slices.Contains(t.setBy, 0) && !oneIn(rng, 50) {
		t.setBy = append(t.setBy, 0)
	}
	for _, i := range t.setBy {
		inputs[i].assignments = append(inputs[i].assignments, assignment{t.name(), t.value(i, t.text)})
	}
	return t
}

func (t variableTrial) name() string { return trialName(t.number) }

// write declares the variable, a resource and an output. On main, which is applied with no input, each has a default.
func (t variableTrial) write(root module, isMain bool) {
	sensitive := fmt.Sprintf("sensitive = %t", t.isSensitive)
	declaration := []string{"type = " + t.constraint, sensitive}
	if isMain || slices.Contains(t.setBy, 0) {
		declaration = append(declaration, "default = "+string(t.value(0, t.text)))
	}
	root.write(t.name(), block(`variable "NAME"`, declaration...))
	root.write(t.name(), quirkResource("quirk_thing", strings.ReplaceAll(t.use, "VALUE", "var.NAME")))
	root.write(t.name(), block(`output "NAME"`, "value = var.NAME", sensitive))
}

// A variablesRound is a repository whose branch adds variables and var files to an applied main.
type variablesRound struct {
	*trialRound
	repo      repository
	inputs    []*input
	variables []variableTrial
	// usesChdir runs each command from the directory above, with -chdir.
	usesChdir bool
}

func runVariables(round *trialRound) (err error) {
	rng := round.roundRNG()
	r := variablesRound{trialRound: round, inputs: chooseInputs(rng), usesChdir: oneIn(rng, 3)}
	for _, number := range r.trialNumbers() {
		r.variables = append(r.variables, newVariableTrial(r.trialRNG(number), number, r.inputs))
	}
	if r.repo, err = newRepository(round); err != nil {
		return err
	}
	if err := r.prepare(); err != nil {
		return err
	}
	var chdir []string
	if r.usesChdir {
		chdir = []string{"-chdir=" + filepath.Base(r.repo.dir)}
	}
	plan := append(slices.Clone(chdir), "plan")
	want, err := r.savePlan(r.repo.terraform(plan...))
	if err != nil {
		return err
	}
	if err := r.countWinners(want); err != nil {
		return err
	}
	run := []string{"run", "--binary", r.repo.corePath(), "--", filepath.Base(r.repo.corePath())}
	r.verify("plan", want, r.repo.planArgs(nil, chdir...))
	r.verify("plan --base", want, r.repo.planArgs([]string{"--base", "main"}, chdir...))
	r.verify("run", want, append(run, plan...))
	return nil
}

func (r variablesRound) prepare() error {
	main, branch := r.repo.rootModule(), r.repo.rootModule()
	for _, t := range r.variables {
		if !t.isNew {
			t.write(main, true)
		}
		t.write(branch, false)
	}
	for _, in := range r.inputs {
		switch {
		case in.isRegularFile():
			branch.files[in.path] = in.fileContent()
		case in.kind == byNamedPipe:
			if _, err := r.repo.run(r.repo.command("mkfifo", in.path)); err != nil {
				return err
			}
		}
		if in.kind == byFile {
			main.files[in.path] = (&input{path: in.path}).fileContent()
		}
	}
	if err := r.repo.deploy(main.files); err != nil {
		return err
	}
	if err := r.repo.startBranch(); err != nil {
		return err
	}
	if err := r.repo.save(branch.files); err != nil {
		return err
	}
	return r.repo.commit()
}

// savePlan runs a command that ends in the arguments of plan, and returns all that it leaves.
func (r variablesRound) savePlan(command *exec.Cmd) (planResult, error) {
	if r.usesChdir {
		command.Dir = r.dir()
	}
	closePipes, err := giveInputs(command, r.inputs, r.repo.dir)
	if err == nil {
		command.Args = append(command.Args, "-input=false", "-out="+savedPlan)
		_, err = r.repo.run(command)
	}
	closePipes()
	var result planResult
	if err == nil {
		result, err = readPlanResult(r.repo)
	}
	// The next command must not be credited with this one's plan, or blamed for its temporary files.
	return result, errors.Join(err, os.RemoveAll(filepath.Join(r.repo.dir, savedPlan)),
		os.RemoveAll(r.repo.tempDir), os.Mkdir(r.repo.tempDir, 0o700))
}

// countWinners shows that the sources take effect. It fails if Terraform's value is from none of them.
func (r variablesRound) countWinners(want planResult) error {
	for _, t := range r.variables {
		planned := want.outputs[t.name()]
		won := slices.IndexFunc(t.setBy, func(i int) bool { return sameValue(t.value(i, t.text), planned) })
		if won < 0 {
			return fmt.Errorf("%s tests nothing: Terraform gives it %s", t.name(), planned)
		}
		for position, i := range t.setBy {
			r.count("values that win, from "+string(r.inputs[i].kind), position == won)
			if carrier := r.inputs[i].carrier; carrier != "" {
				r.count("values that win, from options in "+carrier, position == won)
			}
		}
	}
	return nil
}

func (r variablesRound) verify(name string, want planResult, args []string) {
	got, err := r.savePlan(r.repo.command(r.binary, args...))
	if err != nil {
		r.fail(every, "%s saves no plan: %v", name, err)
	}
	failuresBefore := r.failures
	for _, t := range r.variables {
		isEqual := got.byTrial[t.name()] == want.byTrial[t.name()]
		r.count("trials saved as by Terraform, through "+name, isEqual)
		if !isEqual && err == nil {
			r.fail(t.number, "%s plans %s with %s, and Terraform with %s; it is set by %s",
				name, t.name(), got.outputs[t.name()], want.outputs[t.name()], r.describe(t))
		}
	}
	if err != nil {
		return
	}
	if parts := got.parts.differences(want.parts); len(parts) > 0 && r.failures == failuresBefore {
		r.fail(every, "%s saves a plan that differs from Terraform's in %q", name, parts)
	}
	paths := got.files.differences(want.files)
	r.count("directories left as by Terraform", len(paths) == 0)
	if len(paths) > 0 {
		r.fail(every, "%s does not leave %q as Terraform does", name, paths[:min(5, len(paths))])
	}
}

func (r variablesRound) describe(t variableTrial) string {
	var sources []string
	for _, i := range t.setBy {
		sources = append(sources, fmt.Sprintf("%s (%d)", r.inputs[i], i))
	}
	return strings.Join(sources, ", ")
}
