package repro

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
)

// The change to reproduce has a ttl in another form. Its name is "duration".
const durationChange = "quirk_setting.duration"

func parseFixture(t *testing.T, file, planJSON string) []parser.Run {
	t.Helper()
	dir := fixtures.Unpack(t, "quirk-perpetual")
	log, err := os.Open(filepath.Join(dir, file))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	runs, err := parser.Parse(parser.Options{Dir: dir, Plan: planJSON}, parser.Log{Reader: log, Path: log.Name()})
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

// recorded plays a provider that plans what core proposes, and a Terraform whose plan is recorded.
type recorded struct {
	*testing.T
	// evidencePlan is the plan JSON given beside the user's log, which holds the marks.
	evidencePlan string
	// terraformPlans is the resource of the recorded plan that Terraform shows for the directory.
	terraformPlans address.Instance
	// The provider refuses any other name than neededName, if that is set.
	neededName string
	// olderHides is an attribute that only the older version's schema marks sensitive.
	olderHides string
	// missing is the error of a provider that cannot be installed.
	missing error
}

func (r recorded) startProvider(_ context.Context, version string) (*release, error) {
	content, err := os.ReadFile(filepath.Join(fixtures.Unpack(r, "quirk-perpetual"), "schema.json"))
	var schemas tfjson.ProviderSchemas
	if err := errors.Join(r.missing, err, json.Unmarshal(content, &schemas)); err != nil {
		return nil, err
	}
	quirk := schemas.Schemas["example.com/tftrace/quirk"]
	schema := quirk.ResourceSchemas["quirk_setting"].Block
	if version == "0.9.0" {
		schema.Attributes[r.olderHides].Sensitive = true
	}
	return &release{client: r, schema: schema, settingsSchema: quirk.ConfigSchema.Block}, nil
}

func (r recorded) planOffline(context.Context, map[string][]byte, *release) (*evidence.Run, error) {
	run := evidence.Open(evidence.Handle(parseFixture(r.T, "plan.json", "")[0]))
	run.Resources = slices.DeleteFunc(run.Resources, func(resource *evidence.Resource) bool {
		return resource.Address != r.terraformPlans
	})
	return run, nil
}

func (recorded) Configure(context.Context, string, value.Value) error { return nil }

func (recorded) Close() {}

func (r recorded) Validate(_ context.Context, _ string, config value.Value) error {
	if r.neededName != "" && config.Field("name").Text != r.neededName {
		return &provider.Refusal{Diagnostics: []string{"invalid name"}}
	}
	return nil
}

func (recorded) Upgrade(_ context.Context, _ string, _ int64, stored []byte) (value.Value, error) {
	state, _ := value.FromJSON(stored)
	return state, nil
}

func (recorded) Plan(_ context.Context, question provider.Question) (provider.Answer, error) {
	return provider.Answer{Planned: question.Proposed}, nil
}

// reproduce returns the result, and the configuration with the state.
func (r recorded) reproduce(maxTrials int) (Result, string) {
	r.Helper()
	found, err := findSubject(parseFixture(r.T, "trace.log", r.evidencePlan), durationChange)
	if err != nil {
		r.Fatal(err)
	}
	if r.olderHides != "" {
		found.olderVersion = "0.9.0"
	}
	options := Options{Dir: r.TempDir(), Progress: func(string) {}, Logger: hclog.NewNullLogger()}
	j := &job{subject: found, options: options, sandbox: testSandbox(r.T), programs: r, maxTrials: maxTrials}
	result, err := j.reproduceAndWrite(r.Context())
	configuration, configurationErr := os.ReadFile(filepath.Join(options.Dir, configurationFile))
	state, stateErr := os.ReadFile(filepath.Join(options.Dir, stateFile))
	if err := errors.Join(err, configurationErr, stateErr); err != nil {
		r.Fatal(err)
	}
	return result, string(configuration) + string(state)
}

func TestOnlyTerraformsPlanOfTheSameDiffVerifies(t *testing.T) {
	for planned, want := range map[address.Instance]string{
		durationChange:          "Reproduces",
		"quirk_setting.case":    "Terraform's plan of the directory has another or none",
		"quirk_thing.untouched": "Terraform's plan of the directory has another or none",
	} {
		result, files := recorded{T: t, evidencePlan: "plan.json", terraformPlans: planned}.reproduce(maxTrials)
		if result.Verified != (planned == durationChange) || !strings.Contains(result.Verdict, want) {
			t.Errorf("when Terraform plans %s: %+v", planned, result)
		}
		if strings.Contains(files, "duration") || !strings.Contains(files, `ttl  = "7h"`) {
			t.Errorf("when Terraform plans %s:\n%s", planned, files)
		}
	}
}

func TestAWordThatTheProviderNeedsStaysOnlyIfItIsKnownToBeNoSecret(t *testing.T) {
	for name, test := range map[string]struct {
		evidencePlan, olderHides, verdict string
		maxTrials                         int
	}{
		"no secret":                 {"plan.json", "", "Reproduces", maxTrials},
		"marked by an older schema": {"plan.json", "name", "depends on a secret", maxTrials},
		"marks unknown":             {"", "", "no sensitivity marks", maxTrials},
		"never tried":               {"plan.json", "", "too many words", 2},
	} {
		result, files := recorded{
			T: t, terraformPlans: durationChange, neededName: "duration",
			evidencePlan: test.evidencePlan, olderHides: test.olderHides,
		}.reproduce(test.maxTrials)
		stays := name == "no secret"
		isListed := slices.Contains(result.Kept, Kept{"name", `"duration"`})
		if strings.Contains(files, "duration") != stays || isListed != stays || !strings.Contains(result.Verdict, test.verdict) {
			t.Errorf("%s: %+v\n%s", name, result, files)
		}
	}
}

func TestWithoutMarksADiffThatNeedsNoWordReproduces(t *testing.T) {
	result, files := recorded{T: t, terraformPlans: durationChange}.reproduce(maxTrials)
	if !result.Verified || !strings.Contains(files, `name = "dummy-`) {
		t.Errorf("%+v\n%s", result, files)
	}
}

func TestWithoutAProviderTheDirectoryIsUnverifiedAndAnonymous(t *testing.T) {
	result, files := recorded{T: t, evidencePlan: "plan.json", missing: errors.New("no such version")}.reproduce(maxTrials)
	if result.Verified || result.Detail != "no such version" || strings.Contains(files, "duration") {
		t.Errorf("%+v\n%s", result, files)
	}
}

func TestAProviderThatOnlyTheLogNamesIsNotInstalled(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("TF_CLI_CONFIG_FILE", os.DevNull)
	// Were Terraform started, the error would be that there is none.
	work := &terraform.WorkingDir{Dir: dir, DataDir: dir, Invocation: terraform.Invocation{
		Binary: filepath.Join(dir, "terraform"), Cwd: dir, Env: []string{"HOME=" + dir},
	}}
	for source, isRefused := range map[address.Provider]bool{
		"registry.terraform.io/stranger/aws":  true,
		"example.com/hashicorp/aws":           true,
		"registry.terraform.io/hashicorp/aws": false,
	} {
		programs := &installed{sandbox: testSandbox(t), workingDir: work, provider: source}
		if _, err := programs.startProvider(t.Context(), "1.0.0"); errors.Is(err, errUntrusted) != isRefused {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestChangesThatNoDirectoryShowsAreRefused(t *testing.T) {
	runs := parseFixture(t, "trace.log", "plan.json")
	for wanted, words := range map[string]string{
		"quirk_grant.gone":       "the refresh found no object",
		"quirk_thing.downstream": "only follows from",
		"quirk_thing.untouched":  "no diff to reproduce",
	} {
		if _, err := findSubject(runs, wanted); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: %v", wanted, err)
		}
	}
}
