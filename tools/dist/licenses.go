package main

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// noticeName matches the files that a module's licence asks a distributor to pass on.
var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([.-].*)?$`)

// readLicenses returns the notices of Go and of every module that the target's binary links, under licenses/MODULE/.
// It looks from each linked package up to its module's root, since a copied package may bring its own.
func readLicenses(target target) ([]file, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}" +
		"{{else}}go\t{{.Root}}\t{{.Root}}{{end}}"
	listed, err := target.goCommand("list", "-deps", "-f", format, mainPackage).Output()
	if err != nil {
		return nil, err
	}
	sources := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		module, root, packageDir := fields[0], fields[1], fields[2]
		notices, err := findNotices(root, packageDir)
		if err != nil {
			return nil, err
		}
		if len(notices) == 0 {
			return nil, fmt.Errorf("%s has no licence file", module)
		}
		for _, notice := range notices {
			sources[path.Join("licenses", module, filepath.ToSlash(strings.TrimPrefix(notice, root)))] = notice
		}
	}
	var files []file
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		content, err := os.ReadFile(sources[name])
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, content})
	}
	return files, nil
}

func findNotices(root, packageDir string) ([]string, error) {
	var notices []string
	for dir := packageDir; strings.HasPrefix(dir, root); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !entry.IsDir() && noticeName.MatchString(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
				notices = append(notices, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return notices, nil
}
