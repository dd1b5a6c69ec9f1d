package main

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// mockAPI is the quirk providers' API: a JSON file for each object, at REGION/KIND/NAME.json.
type mockAPI struct{ dir string }

// create makes both regions hold the same objects, so that a provider which moves still finds them and plans an update.
func (r mockAPI) create() error {
	if err := os.MkdirAll(r.objects(), 0o700); err != nil {
		return err
	}
	return os.Symlink(string(north), filepath.Join(r.dir, string(south)))
}

func (r mockAPI) objects() string { return filepath.Join(r.dir, string(north)) }

func (r mockAPI) file(s testResource) string {
	return filepath.Join(r.objects(), s.remoteKind(), s.name+".json")
}

// set changes an object behind Terraform's back.
func (r mockAPI) set(s testResource, value literal) error {
	var fields map[string]json.RawMessage
	if err := readJSON(r.file(s), &fields); err != nil {
		return err
	}
	fields[s.attribute] = json.RawMessage(value)
	changed, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return os.WriteFile(r.file(s), changed, 0o600)
}

func (r mockAPI) delete(s testResource) error { return os.Remove(r.file(s)) }

func (r mockAPI) saveTo(dir string) error { return os.CopyFS(dir, os.DirFS(r.objects())) }

func (r mockAPI) restoreFrom(dir string) error {
	if err := os.RemoveAll(r.objects()); err != nil {
		return err
	}
	return os.CopyFS(r.objects(), os.DirFS(dir))
}

func readJSON[T any](file string, into *T) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}
