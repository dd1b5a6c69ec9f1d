//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	planFile    = "plan.json"
	planChanges = 30_000
)

func init() {
	register(benchmark{name: "plan-json", runs: 3, maxRatio: 1, prepare: againstJQ})
}

func againstJQ(space workspace) (pairing, error) {
	dir, err := space.planJSON(planChanges)
	if err != nil {
		return pairing{}, err
	}
	info, err := os.Stat(filepath.Join(dir, planFile))
	if err != nil {
		return pairing{}, err
	}
	return pairing{
		input:        fmt.Sprintf("%d changes, %d MB plan JSON", planChanges, info.Size()/megabyte),
		subject:      command{dir: dir, args: []string{space.tftrace(), planFile}},
		baseline:     command{dir: dir, args: []string{space.jq(), ".resource_changes", planFile}},
		baselineName: "jq .resource_changes",
		changes:      planChanges,
	}, nil
}

// planJSON returns the directory of a plan with that many changes.
func (w workspace) planJSON(changes int) (string, error) {
	return w.cached(fmt.Sprintf("plan-json-%d", changes), func(dir string) error {
		return w.recordPlanJSON(dir, changes)
	})
}

// recordPlanJSON plans an update and a replacement, and copies them. Terraform would take the better part of an hour to
// plan them all.
func (w workspace) recordPlanJSON(dir string, changes int) error {
	log.Printf("recording a plan JSON of %d changes", changes)
	const resources = 2
	project, err := w.project(resources)
	if err != nil {
		return err
	}
	if err := w.runTerraform(project, "plan", "-out=tfplan"); err != nil {
		return err
	}
	var small bytes.Buffer
	if _, err := w.terraform(project, "show", "-json", "tfplan").run(&small); err != nil {
		return err
	}
	if err := scalePlan(filepath.Join(dir, planFile), small.String(), changes/resources); err != nil {
		return err
	}
	return os.Link(filepath.Join(project, lockFile), filepath.Join(dir, lockFile))
}

// scalePlan repeats the elements of each list that has one for every instance. The lists are named in the order in
// which they stand.
func scalePlan(path, plan string, copies int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	out, written := bufio.NewWriter(file), 0
	lists := []string{
		"planned_values.root_module.resources", "resource_changes", "prior_state.values.root_module.resources",
	}
	for _, name := range lists {
		list := gjson.Get(plan, name)
		elements := list.Raw[1 : len(list.Raw)-1]
		end := list.Index + len(list.Raw) - 1
		fmt.Fprint(out, plan[written:end])
		for i := 1; i < copies; i++ {
			renaming := strings.NewReplacer(thingName(0), thingName(i), "[0]", fmt.Sprintf("[%d]", i), `"index":0`,
				fmt.Sprintf(`"index":%d`, i))
			fmt.Fprint(out, ",", renaming.Replace(elements))
		}
		written = end
	}
	fmt.Fprint(out, plan[written:])
	return out.Flush()
}
