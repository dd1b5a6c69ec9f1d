package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/tftrace/tftrace/report"
)

func TestOnlyATableOnAPersonsTerminalShowsStrings(t *testing.T) {
	for _, name := range ciVariables {
		t.Setenv(name, "")
	}
	onScreen := func(terminal bool, format report.Format, output string) bool {
		var call invocation
		call.format, call.output = format, output
		return call.isReadOnScreen(terminal)
	}
	if !onScreen(true, "", "") || !onScreen(true, report.Table, "") {
		t.Error("a table on a terminal hides them")
	}
	if onScreen(false, report.Table, "") || onScreen(true, report.Table, "report.txt") {
		t.Error("a pipe or a file shows them")
	}
	for _, format := range []report.Format{report.Markdown, report.Comment, report.JSON} {
		if onScreen(true, format, "") {
			t.Errorf("%s shows them", format)
		}
	}
	t.Setenv("CI", "true")
	if onScreen(true, report.Table, "") {
		t.Error("a job's terminal shows them")
	}
}

func TestAFileIsReplacedOnlyOnceItIsWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	holds := func(want string) {
		t.Helper()
		content, _ := os.ReadFile(path)
		files, _ := os.ReadDir(filepath.Dir(path))
		if string(content) != want || len(files) != 1 {
			t.Errorf("got %q among %d files, want %q alone", content, len(files), want)
		}
	}
	if err := replaceFile(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	failed, err := createPending(path, 0o666)
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprint(failed, "half")
	failed.discard()
	holds("old")

	// A reader that has the old file open shows that it is never written to.
	old, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer old.Close()
	if err := replaceFile(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	holds("new")
	if content, _ := io.ReadAll(old); string(content) != "old" {
		t.Errorf("the old file was overwritten with %q", content)
	}
}
