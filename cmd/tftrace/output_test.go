package main

import (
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
