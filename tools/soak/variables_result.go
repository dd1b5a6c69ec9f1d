package main

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/tidwall/gjson"
)

// A planResult is what a command that saves a plan leaves behind.
type planResult struct {
	// byTrial has each trial's variable, resource change and output change, and outputs each output's planned value.
	byTrial listing
	outputs map[string]literal
	// parts has the fields of the plan JSON, and the files within the saved plan.
	parts listing
	// files has the round's whole directory: the work tree, .git, .terraform, the state, the mock API and TMPDIR.
	files listing
}

func readPlanResult(repo repository) (result planResult, err error) {
	result = planResult{byTrial: listing{}, outputs: map[string]literal{}, parts: listing{}}
	if result.files, err = listFiles(filepath.Dir(repo.dir)); err != nil {
		return result, err
	}
	// Two saved plans never have the same bytes.
	delete(result.files, "./"+filepath.Base(repo.dir)+"/"+savedPlan)
	shown, err := repo.run(repo.terraform("show", "-json", savedPlan))
	if err != nil {
		return result, err
	}
	fields := gjson.ParseBytes(shown).Map()
	for name, field := range fields {
		if name != "timestamp" {
			result.parts[name] = field.Raw
		}
	}
	for name, variable := range fields["variables"].Map() {
		result.byTrial[name] += variable.Raw
	}
	for _, change := range fields["resource_changes"].Array() {
		result.byTrial[change.Get("name").Str] += change.Raw
	}
	for name, change := range fields["output_changes"].Map() {
		result.byTrial[name] += change.Raw
		result.outputs[name] = literal(change.Get("after").Raw)
	}
	return result, result.addArchive(filepath.Join(repo.dir, savedPlan))
}

// addArchive adds the states, the configuration and the lock file that a saved plan holds for its apply.
func (p planResult) addArchive(path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, file := range archive.File {
		switch file.Name {
		case "tfplan":
			// The entry with the changes holds the time, and has no fixed order. The plan JSON shows it.
		case "tfstate", "tfstate-prev":
			state, err := fs.ReadFile(archive, file.Name)
			if err != nil {
				return err
			}
			// Terraform writes sensitive_attributes in a random order. The plan JSON has them too.
			const orderedFields = "[lineage,serial,outputs,resources.#.instances.#.attributes]"
			p.parts[file.Name] = gjson.GetBytes(state, orderedFields).Raw
		default:
			p.parts[file.Name] = fmt.Sprint(file.CRC32)
		}
	}
	return nil
}
