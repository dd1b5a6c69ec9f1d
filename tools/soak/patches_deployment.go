package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// A deployment is what applying both workspaces leaves.
type deployment struct {
	// contents has each object of the API, each output and each provisioner's argument.
	contents listing
	// planned counts, for each resource, the instances that the default workspace changed.
	planned map[string]int
}

func (repo repository) provisionerArguments() string { return filepath.Join(repo.api, "provisioners") }

var trialNamePattern = regexp.MustCompile(`\bt\d+`)

// ownerOf returns the name of the trial that an object, an output or a provisioner belongs to.
func ownerOf(name string) string { return trialNamePattern.FindString(name) }

// applyAndRestore applies both workspaces, and then puts their states and the API back as they were.
func (repo repository) applyAndRestore() (deployment, error) {
	result := deployment{contents: listing{}, planned: map[string]int{}}
	savedAPI := repo.api + "-saved"
	if err := os.CopyFS(savedAPI, os.DirFS(repo.api)); err != nil {
		return result, err
	}
	if err := result.apply(repo, "default", "terraform.tfstate"); err != nil {
		return result, err
	}
	secondState := filepath.Join("terraform.tfstate.d", secondWorkspace, "terraform.tfstate")
	if err := result.apply(repo, secondWorkspace, secondState, "-var-file="+secondVarFile); err != nil {
		return result, err
	}
	if err := result.readAPI(os.DirFS(repo.api)); err != nil {
		return result, err
	}
	if err := os.RemoveAll(repo.api); err != nil {
		return result, err
	}
	return result, os.Rename(savedAPI, repo.api)
}

// apply works on a copy of the workspace's state.
func (d deployment) apply(repo repository, workspace, stateFile string, args ...string) error {
	state, err := os.ReadFile(filepath.Join(repo.dir, stateFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	copied := filepath.Join(filepath.Dir(repo.dir), workspace+".tfstate")
	if err := os.WriteFile(copied, state, 0o600); err != nil {
		return err
	}
	command := repo.terraform(append([]string{"apply", "-json", "-auto-approve", "-state=" + copied}, args...)...)
	command.Env = append(command.Env, "TF_WORKSPACE="+workspace)
	messages, err := repo.run(command)
	if err != nil {
		return err
	}
	for line := range bytes.Lines(messages) {
		message := gjson.ParseBytes(line)
		if message.Get("type").Str == "planned_change" && workspace == "default" {
			resource, _, _ := strings.Cut(message.Get("change.resource.addr").Str, "[")
			d.planned[resource]++
		}
	}
	state, err = os.ReadFile(copied)
	for name, output := range gjson.GetBytes(state, "outputs").Map() {
		d.contents[workspace+"/output/"+name] = output.Get("value").Raw
	}
	return err
}

func (d deployment) readAPI(api fs.FS) error {
	return fs.WalkDir(api, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(api, path)
		d.contents[path] = string(content)
		if filepath.Ext(path) == ".json" {
			d.contents[path] = canonical(literal(content), emptyAsItself)
		}
		return err
	})
}
