package main

import (
	"maps"
	"strings"
	"testing"
)

func newTestRound() *trialRound { return &trialRound{totals: &totals{counts: map[string]*ratio{}}} }

func TestEveryGeneratedEditChangesAFile(t *testing.T) {
	for _, from := range editedSources {
		for _, use := range editedUses {
			c := &editCase{name: "t0", isTrial: true, source: from, placement: inRoot, use: use, from: `"a"`, to: `"b"`}
			before := editsConfiguration(repository{}, []*editCase{c}, false)
			if maps.Equal(before, editsConfiguration(repository{}, []*editCase{c}, true)) {
				t.Errorf("nothing is edited: %s", c)
			}
			for path, text := range before {
				for _, placeholder := range []string{"NAME", "VALUE", "UNKNOWN", "ADDED"} {
					if strings.Contains(text, placeholder) {
						t.Errorf("%s still holds %s: %s", path, placeholder, c)
					}
				}
			}
		}
	}
}

func TestWhatFailsAGate(t *testing.T) {
	const edited = "quirk_thing.t0"
	for _, test := range []struct {
		name         string
		changes      map[string]finding
		wantFailures int
	}{
		{"only the noise is known", map[string]finding{alwaysPlanned: {Known: true}, edited: {}}, 0},
		{"the edit is known", map[string]finding{alwaysPlanned: {Known: true}, edited: {Known: true}}, 1},
		{"the edit is not reported", map[string]finding{alwaysPlanned: {Known: true}}, 1},
		{"nothing is known", map[string]finding{alwaysPlanned: {}, edited: {}}, 1},
	} {
		r := newTestRound()
		known := gate{"known", test.changes, func(f finding) bool { return f.Known }, true}
		known.verify(r, []*editCase{{isTrial: true, addresses: []string{edited}}})
		if r.failures != test.wantFailures {
			t.Errorf("%s: %d failures, want %d", test.name, r.failures, test.wantFailures)
		}
	}
}

func TestWhatFailsAPatch(t *testing.T) {
	const noisy, object = "quirk_setting.t1", "second/north/thing/t1_use0.json"
	without := deployment{contents: listing{object: "tcp"}, planned: map[string]int{noisy: 1}}
	for _, test := range []struct {
		name         string
		with         deployment
		wantFailures int
	}{
		{"it only ends the noise", deployment{contents: listing{object: "tcp"}}, 0},
		{"it changes an object", deployment{contents: listing{object: "TCP"}}, 1},
		{"it removes an object", deployment{contents: listing{}}, 1},
		{"it adds an object of no trial", deployment{contents: listing{object: "tcp", "noise.json": "{}"}}, 1},
		{"plain noise is left", without, 1},
	} {
		r := newTestRound()
		trial := &patchTrial{number: 1, address: noisy, noise: noisyValues[0], variation: sameEverywhere}
		verifyPatch(r, plainFix, []*patchTrial{trial}, without, test.with)
		if r.failures != test.wantFailures {
			t.Errorf("%s: %d failures, want %d", test.name, r.failures, test.wantFailures)
		}
	}
}
