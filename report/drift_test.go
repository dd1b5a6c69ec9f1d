package report

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

// updateOf builds the report of one update. Each state is the JSON of an object.
func updateOf(t *testing.T, options Options, stored, prior, planned string) *Report {
	t.Helper()
	states := evidence.States{
		Upgraded: decoded(stored), Prior: decoded(prior), Config: decoded(planned), Planned: decoded(planned),
		Fidelity: evidence.Exact,
	}
	run := &evidence.Run{PlanFinished: true, Resources: []*evidence.Resource{{
		Address: "lab_thing.a", Provider: acme, Action: evidence.Update, Detail: &evidence.Detail{States: states},
	}}}
	built, err := buildDocument([]*evidence.Run{run}, options)
	if err != nil {
		t.Fatal(err)
	}
	return &Report{built}
}

func TestDriftBesideAnEditIsCountedAndNamed(t *testing.T) {
	const stored, planned = `{"port":80,"size":1}`, `{"port":80,"size":2}`
	both := updateOf(t, Options{}, stored, `{"port":22,"size":1}`, planned)
	if both.Count(Drift) != 1 || both.Count(Real) != 1 || both.Count(Drift, Real) != 1 {
		t.Errorf("counted %d as drift, %d as real, %d as either", both.Count(Drift), both.Count(Real), both.Count(Drift, Real))
	}
	for _, format := range []Format{Table, Markdown, Comment} {
		expect(t, written(t, Layout{Format: format}, both.document), "overwrites drift in `lab_thing.a` (`port`)")
	}
	expect(t, written(t, Layout{Format: JSON}, both.document), `"drifted": [ "port" ]`)

	if onlyEdited := updateOf(t, Options{}, stored, stored, planned); onlyEdited.Count(Drift) != 0 {
		t.Error("an edit alone counts as drift")
	}
}
