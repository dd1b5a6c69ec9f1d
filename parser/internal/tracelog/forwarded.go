package tracelog

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// With --tf-forward-stdout or --log-format bare, Terragrunt prints its units' plans one after another with no label.
// Only its own lines show that the first is not the history of the second.

// stack is what Terragrunt has said of its latest run over several units.
type stack struct {
	// after is the position of the last run before it.
	after int
	units int
	// listing is set from its list of units to its summary, and endedAt is the position of the last run before that.
	listing bool
	endedAt int
}

var (
	// listedUnit matches a unit in the list that precedes a run: `- Unit app`, once `- Module app`, or a branch of a
	// tree.
	listedUnit = regexp.MustCompile(`(^| )- (Unit|Module) \S+$`)
	branch     = regexp.MustCompile(`[├└╰]── `)
	runSummary = regexp.MustCompile(`Run Summary +(\d+) units`)
)

// stackLine reads a line that may be Terragrunt's own.
func (sc *Scanner) stackLine(text []byte) {
	st := &sc.stack
	lists := bytes.Contains(text, []byte("- Unit ")) || bytes.Contains(text, []byte("- Module "))
	switch {
	case lists && listedUnit.Match(text):
		// The first unit shares its line with a header, or follows one. Groups of units have titles between them.
		if !st.listing || sc.Total > st.after {
			*st = stack{after: sc.Total, listing: true}
		}
		st.units++
	case bytes.Contains(text, []byte("The following units will be run")):
		*st = stack{after: sc.Total, listing: true}
	case st.listing && sc.Total == st.after && branch.Match(text):
		st.units++
	case bytes.Contains(text, []byte("Run Summary")):
		if figure := runSummary.FindSubmatch(text); figure != nil {
			sc.endStack(figure[1])
		}
	}
}

func (sc *Scanner) endStack(figure []byte) {
	st := &sc.stack
	// Above the INFO level there is no list, and the run began where the one before ended.
	if !st.listing {
		st.after = st.endedAt
		st.units, _ = strconv.Atoi(string(figure))
	}
	st.listing = false
	st.endedAt = sc.Total
}

// several reports whether unlabelled plans may be of several units.
func (st stack) several() bool { return st.units > 1 }

// separateUnlabelled gives a unit of its own to each plan that Terragrunt forwarded, or that a comment lists under a
// project.
func (sc *Scanner) separateUnlabelled() {
	var forwarded, others []*Run
	for _, run := range sc.Units[""] {
		switch {
		case run.Text != nil && run.Text.Project != "":
			sc.moveTo(run.Text.Project, run)
		case sc.stack.several() && run.Position > sc.stack.after && run.Plans() && !run.Interleaved:
			forwarded = append(forwarded, run)
		default:
			others = append(others, run)
		}
	}
	if len(forwarded) > 0 && len(forwarded) < sc.stack.units {
		forwarded[0].Warn("Terragrunt names %d units, but printed the plans of only %d.", sc.stack.units,
			len(forwarded))
	}
	if len(forwarded) < 2 {
		others = append(others, forwarded...)
		slices.SortStableFunc(others, func(a, b *Run) int { return a.Position - b.Position })
		sc.keep("", others)
		return
	}
	for i, run := range forwarded {
		name := UnitOf(run.StatePath)
		if run.StatePath == "" || name == "" || sc.Units[name] != nil {
			name = fmt.Sprintf("plan %d", i+1)
			run.Numbered = true
			forwarded[0].Warn("Terragrunt forwarded its units' plans with no label, so they are numbered, and may be " +
				"mixed unless it ran with --parallelism 1. Without --tf-forward-stdout or --log-format bare, each " +
				"has its name.")
		}
		// An earlier run is a unit's history only where the state shows that it is of that unit.
		for _, earlier := range others {
			if earlier.State.Lineage != "" && earlier.State.Lineage == run.State.Lineage {
				sc.moveTo(name, earlier)
			}
		}
		sc.moveTo(name, run)
	}
	others = slices.DeleteFunc(others, func(run *Run) bool { return run.Unit != "" })
	for _, run := range others {
		run.BeforeStack = true
	}
	sc.keep("", others)
}

func (sc *Scanner) moveTo(unit string, run *Run) {
	run.Unit = unit
	sc.Units[unit] = append(sc.Units[unit], run)
}

func (sc *Scanner) keep(unit string, runs []*Run) {
	sc.Units[unit] = runs
	if len(runs) == 0 {
		delete(sc.Units, unit)
	}
}

// markLosses tells each run of Terragrunt's that some of its lines may be among those that were lost.
func (sc *Scanner) markLosses() {
	for _, runs := range sc.Units {
		for _, run := range runs {
			run.LinesLost = sc.lost
			for _, object := range run.Objects {
				object.WarnsOfRefresh = object.WarnsOfRefresh && !run.LinesLost
			}
		}
	}
}
