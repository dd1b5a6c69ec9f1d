//go:build unix

package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// changeEvery makes each tenth instance change.
const changeEvery = 10

const lockFile = ".terraform.lock.hcl"

//go:embed main.tf
var configuration []byte

// project returns an initialised directory with that many instances, half on each provider.
func (w workspace) project(instances int) (string, error) {
	dir, err := w.cached(fmt.Sprintf("project-%d", instances), func(dir string) error {
		return w.createProject(dir, instances/2)
	})
	if err != nil {
		return "", err
	}
	return dir, w.initialise(dir)
}

// initialise drops the lock file, whose hashes are stale once the providers are built again.
func (w workspace) initialise(dir string) error {
	if err := os.RemoveAll(filepath.Join(dir, lockFile)); err != nil {
		return err
	}
	return w.runTerraform(dir, "init", "-plugin-dir="+filepath.Join(w.tools, "quirk", "plugins"))
}

// createProject applies one instance of each resource and copies it. Applying them all would take
// minutes, since Terraform writes the whole state after each.
func (w workspace) createProject(dir string, copies int) error {
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), configuration, 0o644); err != nil {
		return err
	}
	if err := w.initialise(dir); err != nil {
		return err
	}
	if err := w.runTerraform(dir, "apply", "-auto-approve"); err != nil {
		return err
	}
	if err := scaleState(filepath.Join(dir, "terraform.tfstate"), copies); err != nil {
		return err
	}
	for _, kind := range []string{"thing", "thing6"} {
		if err := scaleRemote(filepath.Join(dir, "remote", "north", kind), copies); err != nil {
			return err
		}
	}
	variables := fmt.Appendf(nil, "copies = %d\nchange_every = %d\n", copies, changeEvery)
	return os.WriteFile(filepath.Join(dir, "terraform.tfvars"), variables, 0o644)
}

func thingName(index int) string { return fmt.Sprintf("thing-%d", index) }

func renamed(first []byte, index int) []byte {
	return bytes.ReplaceAll(first, []byte(thingName(0)), []byte(thingName(index)))
}

func scaleRemote(dir string, copies int) error {
	first, err := os.ReadFile(filepath.Join(dir, thingName(0)+".json"))
	for i := 1; i < copies && err == nil; i++ {
		err = os.WriteFile(filepath.Join(dir, thingName(i)+".json"), renamed(first, i), 0o644)
	}
	return err
}

// state holds the fields of a state file that this project fills.
type state struct {
	Version          int    `json:"version"`
	TerraformVersion string `json:"terraform_version"`
	Serial           int    `json:"serial"`
	Lineage          string `json:"lineage"`
	Resources        []struct {
		Mode      string            `json:"mode"`
		Type      string            `json:"type"`
		Name      string            `json:"name"`
		Provider  string            `json:"provider"`
		Instances []json.RawMessage `json:"instances"`
	} `json:"resources"`
}

func scaleState(path string, copies int) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var scaled state
	if err := json.Unmarshal(data, &scaled); err != nil {
		return err
	}
	for r := range scaled.Resources {
		resource := &scaled.Resources[r]
		for i := 1; i < copies; i++ {
			key := fmt.Appendf(nil, `"index_key": %d`, i)
			instance := bytes.Replace(renamed(resource.Instances[0], i), []byte(`"index_key": 0`), key, 1)
			resource.Instances = append(resource.Instances, instance)
		}
	}
	if data, err = json.Marshal(scaled); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
