package terraform

import (
	"os"
	"strings"

	"github.com/mitchellh/go-wordwrap"
	"golang.org/x/term"
)

// UnsavedPlanNote returns the lines with which the program ends the text of a plan that has changes and no -out.
// The recorder saves every plan, and so has to print them in the program's place.
func UnsavedPlanNote(title, command string, colour bool, stdout *os.File) string {
	const withoutTerminal = 78
	columns, _, err := term.GetSize(int(stdout.Fd()))
	if err != nil || columns <= 1 {
		columns = withoutTerminal
	}
	rule := "\n" + strings.Repeat("─", columns-1)
	if colour {
		rule = "\x1b[90m" + rule + "\x1b[0m"
	}
	note := "Note: You didn't use the -out option to save this plan, so " + title +
		` can't guarantee to take exactly these actions if you run "` + command + ` apply" now.`
	return rule + "\n\n" + wordwrap.WrapString(note, uint(columns-1)) + "\n"
}
