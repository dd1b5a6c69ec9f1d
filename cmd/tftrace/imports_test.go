package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestNothingButMainImportsACommand(t *testing.T) {
	commandDirs := []string{"base", "bisect", "fix", "repro"}
	topDir := func(importPath string) string {
		_, below, _ := strings.Cut(importPath, "/cmd/tftrace/internal/")
		top, _, _ := strings.Cut(below, "/")
		return top
	}
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./internal/...").Output()
	if err != nil || !strings.Contains(string(listed), "/cmd/tftrace/internal/fix ") {
		t.Fatalf("cannot list the imports: %v", err)
	}
	for line := range strings.Lines(string(listed)) {
		packages := strings.Fields(line)
		for _, imported := range packages[1:] {
			if slices.Contains(commandDirs, topDir(imported)) && topDir(imported) != topDir(packages[0]) {
				t.Errorf("%s imports %s", packages[0], imported)
			}
		}
	}
}
