package recorder

import (
	"testing"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/internal/recording"
)

func TestOnlyTheSameReadOfAnEarlierPlanIsReplayed(t *testing.T) {
	// A diagnostic of severity 1, in the field that both reads give their diagnostics.
	const failure = "\x12\x02\x08\x01"
	var answers Answers
	read := func(version, settings, request, world string, mayReplay bool) string {
		call := provider.Call{
			RPC: recording.ReadResource, Settings: []byte(settings), Request: provider.Message(request),
		}
		ask := func() (provider.Message, error) { return provider.Message(world), nil }
		response, _ := answers.answer(questionOf(release{version: version}, call), mayReplay, ask)
		return string(response)
	}
	read("1", "north", "a", "then", true)
	read("1", "north", "failed", failure, true)
	read("1", "north", "twin", "one", true)
	if got := read("1", "north", "twin", "other", true); got != "other" {
		t.Errorf("a twin in the same plan got %q", got)
	}
	answers.endPlan()

	if got := read("1", "north", "a", "now", true); got != "then" {
		t.Errorf("the same read got %q", got)
	}
	for name, got := range map[string]string{
		"another version":  read("2", "north", "a", "now", true),
		"another alias":    read("1", "south", "a", "now", true),
		"another object":   read("1", "north", "b", "now", true),
		"a failed read":    read("1", "north", "failed", "now", true),
		"a twin":           read("1", "north", "twin", "now", true),
		"with other files": read("1", "north", "a", "now", false),
	} {
		if got != "now" {
			t.Errorf("%s got %q", name, got)
		}
	}
}
