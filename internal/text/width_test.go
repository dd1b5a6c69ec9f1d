package text

import (
	"strings"
	"testing"
)

func TestLongLinesAreCutAsIfMeasuredWhole(t *testing.T) {
	for _, unit := range []string{"a", "ab ", "界", "é", "e\u0301\u0302\u0303", "a界👍🏽"} {
		line := strings.Repeat(unit, 300)
		for width := 1; width < 60; width++ {
			if got, want := Clip(line, width), columns.Truncate(line, width, Ellipsis); got != want {
				t.Errorf("%q to %d: got %q, want %q", unit, width, got, want)
			}
		}
		if got := strings.Join(Break(line, 17), ""); got != line {
			t.Errorf("%q: breaking changed the text", unit)
		}
		if whole := Width(line); Wider(line, whole) || !Wider(line, whole-1) || !Wider(line, 5) {
			t.Errorf("%q: Wider disagrees with a width of %d", unit, whole)
		}
	}
}
