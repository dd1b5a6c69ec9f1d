//go:build e2e && unix

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestASavedComparisonGivesTheSameComment(t *testing.T) {
	t.Parallel()
	p := newRepository(t, latest, quirks("1.0.0", "")+twoQueues+thingWith("edited", "size = 1")).applied()
	p.commit()
	p.edit("main.tf", "1.0.0", "1.1.0", "size = 1", "size = 2")
	p.terraform("init", "-upgrade")
	saved := filepath.Join(t.TempDir(), "saved.log")
	live := p.succeeded(p.tftrace("plan", "--base", "main", "--format", "comment", "--save", saved))
	if !strings.Contains(live, "destroys nothing, and changes no value that you set.") {
		t.Errorf("got:\n%s", live)
	}
	equal(t, live, p.succeeded(p.tftrace("--format", "comment", saved)))
}

func TestBisectSaysWhichVersionEndsAChange(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, random("3.1.0")).applied()
	table := p.succeeded(p.tftrace("bisect", "random", "--versions", "3.4.2,3.4.3", "--plugin-dir", mirror))
	if !strings.Contains(table, "3.4.3 ends the change of") || !strings.Contains(table, `">= 3.4.3"`) {
		t.Errorf("got:\n%s", table)
	}
}
