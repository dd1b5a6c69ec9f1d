package main

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// remote is the quirk providers' API: a JSON file for each object, at REGION/KIND/NAME.json.
type remote struct{ dir string }

// create makes both regions hold the same objects, so that a provider which moves still finds them and plans an update.
func (r remote) create() error {
	if err := os.MkdirAll(r.objects(), 0o700); err != nil {
		return err
	}
	return os.Symlink(string(north), filepath.Join(r.dir, string(south)))
}

func (r remote) objects() string { return filepath.Join(r.dir, string(north)) }

func (r remote) file(s subject) string {
	return filepath.Join(r.objects(), s.remoteKind(), s.name+".json")
}

// set changes an object behind Terraform's back.
func (r remote) set(s subject, value literal) error {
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

func (r remote) delete(s subject) error { return os.Remove(r.file(s)) }

func (r remote) saveTo(dir string) error { return os.CopyFS(dir, os.DirFS(r.objects())) }

func (r remote) restoreFrom(dir string) error {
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
