package report_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report"
)

func TestATableIsShortAndSaysNothingTwice(t *testing.T) {
	mostLines := map[string]int{"cascade": 45, "upgrade-aws": 30, "upgrade-random": 30}
	for _, name := range fixtures.Names() {
		built, err := report.Build(allEvidence(t, fixtures.Unpack(t, name)), report.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var table strings.Builder
		if err := built.WriteTable(&table); err != nil {
			t.Fatal(err)
		}
		lines := text.Lines(strings.TrimSpace(table.String()))
		if most := mostLines[name]; most > 0 && len(lines) > most {
			t.Errorf("%s takes %d lines:\n%s", name, len(lines), &table)
		}
		for i, line := range lines {
			if text.Width(line) > 80 {
				t.Errorf("%s is too wide: %s", name, line)
			}
			isParagraph := strings.HasPrefix(line, "   Why: ") || strings.HasPrefix(line, "   Fix: ") || strings.HasPrefix(line, "To ")
			if isParagraph && !strings.Contains(line, ": as for ") && repeats(lines, i) {
				t.Errorf("%s says twice: %s", name, line)
			}
		}
		if strings.Count(table.String(), "--unedited") > 1 {
			t.Errorf("%s names --unedited twice:\n%s", name, &table)
		}
	}
}

// repeats reports whether the paragraph that starts at a line, with the indented lines after it, stands above too.
func repeats(lines []string, start int) bool {
	end := start + 1
	for end < len(lines) && strings.HasPrefix(lines[end], "     ") {
		end++
	}
	for i := range start {
		if slices.Equal(lines[i:i+end-start], lines[start:end]) {
			return true
		}
	}
	return false
}
