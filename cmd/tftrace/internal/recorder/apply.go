package recorder

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/recording"
)

// This file adds to a recorded plan what came of the user's apply of it. The apply itself passes no proxy and logs
// nothing for tftrace: all that is taken is its exit status, and the state afterwards.

// applyFile lies beside the recording of the plan that was applied.
const applyFile = "apply.json"

// pullTimeout bounds how long the command that applied is kept waiting.
const pullTimeout = time.Minute

// appliable is what it takes to know a plan again in an apply, and to find its objects in the state.
type appliable struct {
	// SavedPlan and Modules are digests of its plan file and of its configuration files.
	SavedPlan, Modules string
	// Changed has the address of each object that it creates, updates or replaces, by objectKey.
	Changed map[string]string
}

// applyResult is the content of applyFile.
type applyResult struct {
	Status int
	// Confirmed is set when the status is Terraform's own, and is that of applying the very plan file.
	Confirmed bool
	// Objects has the attributes of each changed object, by address. It is nil if the state was not read.
	Objects map[string]json.RawMessage
}

func (r *applyResult) succeeded() bool { return r != nil && r.Status == 0 }

// objectKey names an instance by the parts that a plan's JSON and a state file both have.
func objectKey(module, resource, index gjson.Result) string {
	return fmt.Sprintf("%q %q %q %d %q", module.Str, resource.Get("type").Str, resource.Get("name").Str,
		index.Type, index.String())
}

func changedObjects(plan []byte) map[string]string {
	changed := map[string]string{}
	for _, resource := range gjson.GetBytes(plan, "resource_changes").ForEach {
		isWritten := slices.ContainsFunc(resource.Get("change.actions").Array(), func(action gjson.Result) bool {
			return action.Str == "create" || action.Str == "update"
		})
		if isWritten {
			key := objectKey(resource.Get("module_address"), resource, resource.Get("index"))
			changed[key] = resource.Get("address").Str
		}
	}
	return changed
}

// objectsIn returns the current objects of a state that the plan changed.
func (a appliable) objectsIn(state gjson.Result) map[string]json.RawMessage {
	objects := map[string]json.RawMessage{}
	for _, resource := range state.Get("resources").ForEach {
		if resource.Get("mode").Str != "managed" {
			continue
		}
		// Without its instances, so that each of them does not pass through all the others.
		names := resource.Get("{module,type,name}")
		for _, instance := range resource.Get("instances").ForEach {
			addr := a.Changed[objectKey(names.Get("module"), names, instance.Get("index_key"))]
			attributes := instance.Get("attributes")
			if addr != "" && attributes.IsObject() && !instance.Get("deposed").Exists() {
				objects[addr] = json.RawMessage(attributes.Raw)
			}
		}
	}
	return objects
}

// AppliedPlan is a recorded plan that an apply is about to carry out.
type AppliedPlan struct {
	entry Entry
	apply *terraform.Apply
}

// PlanAppliedBy returns the latest recorded plan that an apply carries out, or nil. That is the one in its plan file.
// For an apply that plans anew, it is one that was given the same files, arguments and environment.
func (c Collection) PlanAppliedBy(apply *terraform.Apply) *AppliedPlan {
	entries, _ := c.entries()
	if len(entries) == 0 {
		return nil
	}
	var matches func(Entry) bool
	if apply.PlanFile != "" {
		file := terraform.FileDigest(apply.PlanFile)
		matches = func(entry Entry) bool { return file != "" && entry.SavedPlan == file }
	} else {
		modules, inputs := apply.ModulesDigest(), apply.InputDigest()
		matches = func(entry Entry) bool { return entry.Modules == modules && entry.Inputs == inputs }
	}
	location, state := c.locationOf(apply.WorkingDir), apply.StateDigest()
	for _, entry := range slices.Backward(entries) {
		isWhole := entry.Problem == "" && entry.Changed != nil
		if isWhole && entry.Location == location && entry.State == state && matches(entry) {
			return &AppliedPlan{entry, apply}
		}
	}
	return nil
}

// Ended notes how the apply ended. What goes wrong here leaves the plan without its apply, and the apply as it is.
func (p *AppliedPlan) Ended(ctx context.Context, status int) {
	result := applyResult{Status: status}
	// An apply that asks also fails when it is declined, and a plan file is refused once it has been applied.
	if status != 0 && (p.apply.PlanFile == "" || p.entry.applied != nil) {
		return
	}
	if status == 0 {
		ctx, cancel := context.WithTimeout(ctx, pullTimeout)
		defer cancel()
		if state, err := p.apply.PullState(ctx); err == nil {
			result.Objects = p.entry.objectsIn(state)
			// Another wrapper may end with 0 whatever Terraform did, as under `|| true`.
			passesStatusOn := !p.apply.IsWrapper() || p.apply.MaySetStepOutputs()
			result.Confirmed = p.apply.PlanFile != "" && passesStatusOn
		}
	}
	if encoded, err := json.Marshal(result); err == nil {
		_ = os.WriteFile(filepath.Join(filepath.Dir(p.entry.recording), applyFile), encoded, 0o600)
	}
}

// readApplyResult returns nil for a plan that was not applied.
func readApplyResult(planDir string) *applyResult {
	encoded, err := os.ReadFile(filepath.Join(planDir, applyFile))
	result := &applyResult{}
	if err != nil || json.Unmarshal(encoded, result) != nil {
		return nil
	}
	return result
}

// writeTo writes the records of the apply, if there was one.
func (r *applyResult) writeTo(log io.Writer) error {
	if r == nil {
		return nil
	}
	var text bytes.Buffer
	records := hclog.New(&hclog.LoggerOptions{Name: recording.Logger, Output: &text})
	records.Info(recording.Apply, recording.FieldStatus, r.Status, recording.FieldConfirmed, r.Confirmed)
	for _, addr := range slices.Sorted(maps.Keys(r.Objects)) {
		object, err := json.Marshal(recording.AppliedObject{Address: addr, Attributes: r.Objects[addr]})
		if err != nil {
			return err
		}
		records.Info(recording.Object, recording.FieldData, encode(object))
	}
	_, err := text.WriteTo(log)
	return err
}
