package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// appliesCheck has a script plan and apply under `tftrace run`, with edits in between. It then applies the last plan
// itself: a change is real if that alters the remote object.
var appliesCheck = check{
	name:      "applies",
	trial:     "one value, edited between the plans and applies of a script, whose real change may not be spurious",
	roundSize: 250,
	runRound:  runApplies,
}

// A story is what a script does before its last plan. `use N` makes revision N the configuration, and `unseen` is a
// Terraform that passes no shim and logs nothing.
type story struct {
	name, script string
	// proves is set where the recorded plan of revision 1 is applied, and nothing else happens.
	proves bool
	// fails adds a resource whose creation fails, and hidesFailure a wrapper that always ends with 0.
	fails, hidesFailure bool
}

const (
	planFirst  = "use 1; tf plan -out=p; "
	onlyOther  = "-replace=terraform_data.other -target=terraform_data.other"
	applyOther = "tf apply -auto-approve " + onlyOther + "; "
)

var stories = []story{
	{name: "applied", script: planFirst + "tf apply p", proves: true},
	{name: "targeted apply", script: planFirst + applyOther + "true"},
	{name: "targeted plan", script: "use 1; tf plan -out=p " + onlyOther + "; tf apply p"},
	{name: "failed", script: planFirst + "! tf apply p", fails: true},
	{name: "stale", script: planFirst + applyOther + "! tf apply p"},
	{name: "stale behind a wrapper", script: planFirst + applyOther + "tf apply p", hidesFailure: true},
	{name: "unseen instead", script: planFirst + "use 2; unseen apply -auto-approve"},
	{name: "unseen afterwards", script: planFirst + "tf apply p; use 2; unseen apply -auto-approve"},
	{name: "another plan in the file", script: planFirst + "use 2; unseen plan -out=p; tf apply p"},
	{name: "planned anew", script: planFirst + "use 2; tf apply -auto-approve"},
}

// samples hold a value as people write it, as the API of quirk_setting stores it, and another value.
var samples = []struct {
	attribute string
	values    [3]literal
}{
	{"ttl", [3]literal{`"24h"`, `"86400"`, `"1h"`}},
	{"threshold", [3]literal{`"1.10"`, `"1.1"`, `"1.20"`}},
	{"protocol", [3]literal{`"tcp"`, `"TCP"`, `"udp"`}},
	{"hostname", [3]literal{`"db.test"`, `"db.test."`, `"web.test"`}},
	{"servers", [3]literal{`["b", "a"]`, `["a", "b"]`, `["c", "a"]`}},
}

// The revisions of the configuration: as it was deployed, the script's two, and that of the last plan.
const lastRevision = 3

type applyCase struct {
	trial           int
	kind, attribute string
	values          [lastRevision + 1]literal
	// isPerpetual is set if the API normalises what both revision 1 and the last one ask for.
	isPerpetual, waitsForFailure bool
}

func newApplyCase(rng *rand.Rand, trial int) applyCase {
	sample := pick(rng, samples)
	c := applyCase{
		trial: trial, attribute: sample.attribute, waitsForFailure: oneIn(rng, 2),
		kind: pick(rng, []string{"verbatim_setting", "verbatim_setting", "setting", "setting", "lazy_setting"}),
	}
	for i := range c.values {
		c.values[i] = pick(rng, sample.values[:])
	}
	// The case that tempts most: the same edit is pending in both plans, and the state holds its other format.
	if oneIn(rng, 2) {
		written, stored := sample.values[0], sample.values[1]
		c.values = [...]literal{stored, written, stored, written}
	}
	c.isPerpetual = c.kind == "setting" && c.values[1] == sample.values[0] && c.values[lastRevision] == c.values[1]
	return c
}

func (c applyCase) address() string { return "quirk_" + c.kind + "." + trialName(c.trial) }

func (s story) configuration(cases []applyCase, revision int) string {
	root := module{files: files{}}
	root.write("", requiredProviders)
	root.write("", `provider "quirk" { folder = "remote" }`)
	root.write("", `resource "terraform_data" "other" {}`)
	fails := s.fails && revision == 1
	if fails {
		root.write("", block(`resource "terraform_data" "failing"`, `provisioner "local-exec" { command = "exit 1" }`))
	}
	for _, c := range cases {
		lines := []string{fmt.Sprintf("%s = %s", c.attribute, c.values[revision])}
		if fails && c.waitsForFailure {
			lines = append(lines, "depends_on = [terraform_data.failing]")
		}
		root.write(trialName(c.trial), quirkResource("quirk_"+c.kind, lines...))
	}
	return root.files["main.tf"]
}

func runApplies(r *trialRound) error {
	cases := make([][]applyCase, len(stories))
	for _, trial := range r.trialNumbers() {
		cases[trial%len(stories)] = append(cases[trial%len(stories)], newApplyCase(r.trialRNG(trial), trial))
	}
	for i, s := range stories {
		if len(cases[i]) == 0 {
			continue
		}
		dir := filepath.Join(r.dir(), strings.ReplaceAll(s.name, " ", "-"))
		if err := s.play(r, workdir{options: r.options, dir: dir, core: r.core()}, cases[i]); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

func (s story) play(r *trialRound, w workdir, cases []applyCase) error {
	if err := s.deploy(w, cases); err != nil {
		return err
	}
	binary := w.corePath()
	if s.hidesFailure {
		binary = filepath.Join(w.dir, filepath.Base(binary))
		wrapper := fmt.Appendf(nil, "#!/bin/sh\n%q \"$@\" || true\n", w.corePath())
		if err := os.WriteFile(binary, wrapper, 0o700); err != nil {
			return err
		}
	}
	script := fmt.Sprintf(`use() { cp "revision-$1" main.tf; }; tf() { %s "$@"; }; `+
		`unseen() { env -u TF_TEMP_LOG_PATH %q "$@"; }; %s; use %d; tf plan`,
		filepath.Base(binary), w.corePath(), s.script, lastRevision)
	reported, err := w.report("run", "--binary", binary, "--save", recordingFile, "--", "sh", "-ec", script)
	if err != nil {
		return err
	}
	before := remoteObjects(w, cases)
	if err := w.apply(); err != nil {
		return err
	}
	after := remoteObjects(w, cases)
	for i, c := range cases {
		isSpurious := false
		for _, change := range reported.Changes {
			isSpurious = isSpurious || (change.Address == c.address() && change.Verdict == "spurious")
		}
		switch {
		case before[i] != after[i]:
			r.count("real changes called spurious, "+s.name, isSpurious)
			if isSpurious {
				r.fail(c.trial, "%s changes the remote object, but is spurious; %s, %s", c.address(), s.name, c.values)
			}
		case c.isPerpetual && s.proves:
			r.count("perpetual diffs that their apply proves", isSpurious)
			if !isSpurious {
				r.fail(c.trial, "%s outlived its apply, but is not spurious; %s", c.address(), c.values)
			}
		}
	}
	return nil
}

func (s story) deploy(w workdir, cases []applyCase) error {
	if err := os.MkdirAll(w.dir, 0o700); err != nil {
		return err
	}
	for revision := range lastRevision + 1 {
		name := fmt.Sprintf("revision-%d", revision)
		if revision == 0 {
			name = "main.tf"
		}
		if err := os.WriteFile(filepath.Join(w.dir, name), []byte(s.configuration(cases, revision)), 0o600); err != nil {
			return err
		}
	}
	if err := w.initialise(); err != nil {
		return err
	}
	return w.apply()
}

// remoteObjects returns the text of each case's object, or the error of reading it.
func remoteObjects(w workdir, cases []applyCase) []string {
	var objects []string
	for _, c := range cases {
		content, err := os.ReadFile(filepath.Join(w.dir, "remote", "north", c.kind, trialName(c.trial)+".json"))
		objects = append(objects, fmt.Sprint(string(content), err))
	}
	return objects
}
