package report

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

type object = map[string]value.Value

// addUpdate adds a resource whose one attribute changes.
func addUpdate(run *evidence.Run, name string, prior, planned value.Value) *evidence.Resource {
	before, after := value.MapOf(object{name: prior}), value.MapOf(object{name: planned})
	resource := &evidence.Resource{
		Address: address.Instance(fmt.Sprintf("lab_thing.r%d", len(run.Resources))), Action: evidence.Update,
		Provider: run.Provider("example.com/acme/lab").Address,
		Detail: &evidence.Detail{MarksKnown: true, States: evidence.States{Fidelity: evidence.Exact, Upgraded: before, Prior: before, Config: after,
			Proposed: after, Planned: after}},
	}
	run.Resources = append(run.Resources, resource)
	return resource
}

// addText adds a change that is alike on both sides, so that the bug report and the advice quote it too.
func addText(run *evidence.Run, text string) *evidence.Resource {
	return addUpdate(run, "plain", value.Str(text), value.Str(text+"\n"))
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

type planting func(run *evidence.Run, secret string)

// signs are the ways in which evidence shows that a value is secret.
var signs = map[string]planting{
	"marked": func(run *evidence.Run, secret string) {
		addUpdate(run, "plain", value.Of(value.Null), value.Str(secret)).Detail.PlannedMarks = []value.Path{value.Attr("plain")}
	},
	"marked in a resource that does not change": func(run *evidence.Run, secret string) {
		resource := addUpdate(run, "plain", value.ListOf(value.Str(secret)), value.ListOf(value.Str(secret)))
		resource.Action, resource.Detail.PriorMarks = evidence.NoOp, []value.Path{value.Attr("plain")}
	},
	"a sensitive variable": func(run *evidence.Run, secret string) { run.Secrets = []string{secret} },
	"under a name that says secret": func(run *evidence.Run, secret string) {
		addUpdate(run, "db_password", value.Str(secret), value.Str(""))
	},
	"named within JSON": func(run *evidence.Run, secret string) {
		addText(run, `{"env":[{"name":"API_KEY","value":`+quoted(secret)+`}]}`)
	},
	"write-only": func(run *evidence.Run, secret string) {
		addUpdate(run, "plain", value.Of(value.Null),
			value.Of(value.Null)).Detail.Config = value.MapOf(object{"plain": value.Str(secret)})
	},
	"the password of a URL": func(run *evidence.Run, secret string) { addText(run, "db://app:"+url.PathEscape(secret)+"@host/a") },
	"-var":                  func(run *evidence.Run, secret string) { run.Variables = map[string]string{"api_token": secret} },
	"provider configuration": func(run *evidence.Run, secret string) {
		run.ProviderSettings = map[string][]value.Value{"lab": {value.MapOf(object{"secret_key": value.Str(secret)})}}
	},
}

// copies are the places to which a secret spreads without its mark.
var copies = map[string]planting{
	"equal":       func(run *evidence.Run, secret string) { addText(run, secret) },
	"derived":     func(run *evidence.Run, secret string) { addText(run, "host=db;login="+secret+";port=5432") },
	"inside JSON": func(run *evidence.Run, secret string) { addText(run, `{"a":[`+quoted(secret)+`]}`) },
	"changed inside JSON": func(run *evidence.Run, secret string) {
		addUpdate(run, "plain", value.Str(`{"a":"x"}`), value.Str(`{"a":`+quoted(secret)+`}`))
	},
	"base64": func(run *evidence.Run, secret string) {
		addText(run, base64.StdEncoding.EncodeToString([]byte("me:"+secret)))
	},
	"a map key": func(run *evidence.Run, secret string) {
		addUpdate(run, "labels", value.MapOf(object{secret: value.Str("a")}), value.MapOf(object{secret: value.Str("A")}))
	},
	"an instance key": func(run *evidence.Run, secret string) {
		addText(run, "x").Address = address.Instance(fmt.Sprintf("lab_thing.keyed[%q]", secret))
	},
	"a reordered list": func(run *evidence.Run, secret string) {
		addUpdate(run, "plain", value.ListOf(value.Str(secret), value.Str("b")), value.ListOf(value.Str("b"), value.Str(secret)))
	},
	"a warning line": func(run *evidence.Run, secret string) {
		resource := addText(run, "x")
		resource.Detail, resource.RefreshNotes = nil,
			[]evidence.Note{{Path: value.Attr("plain"), Was: value.Str(secret), Now: value.Str("x")}}
	},
	"a warning": func(run *evidence.Run, secret string) {
		run.Incomplete, run.Warnings = true, []string{"No " + secret + " here."}
	},
	"a unit": func(run *evidence.Run, secret string) { run.Unit = "live/" + secret },
	"a URL in an instance key": func(run *evidence.Run, secret string) {
		addText(run, "x").Address = address.Instance(fmt.Sprintf("module.m[%q].lab_thing.keyed", "db://"+url.QueryEscape(secret)))
	},
	"an error": func(run *evidence.Run, secret string) { run.Errors = []string{"the API refused " + secret} },
}

// everythingPrinted joins each format of the report, of `bisect` and of `show`, and the errors that quote the run.
func everythingPrinted(t *testing.T, run *evidence.Run, showValues bool) string {
	t.Helper()
	var out strings.Builder
	runs := []*evidence.Run{run}
	report, err := composeReport(runs, Options{ShowValues: showValues})
	search := &evidence.Bisection{Provider: "example.com/acme/lab", FirstBad: "2.0.0", Trials: []evidence.Trial{
		{Version: "1.0.0", Result: evidence.TrialFailed, Reason: strings.Join(run.Errors, "\n")},
		{Version: "2.0.0", Result: evidence.TrialChanges, Run: run},
	}}
	for _, resource := range run.Resources {
		search.Trials[1].New = append(search.Trials[1].New, resource.Key())
	}
	bisection, bisectErr := composeBisection(search, Options{ShowValues: showValues})
	for _, format := range []Format{Table, Markdown, JSON} {
		layout := Layout{Format: format}
		if err := errors.Join(err, bisectErr); err != nil || layout.writeReport(&out, report) != nil ||
			layout.writeReport(&out, bisection) != nil {
			t.Fatalf("no %s report: %v", format, err)
		}
		for i := 0; showValues && i < len(run.Resources); i++ {
			if states, err := composeStates(runs, run.Resources[i].Address, true); err != nil || layout.writeStates(&out, states) != nil {
				t.Fatalf("no %s states: %v", format, err)
			}
		}
	}
	_, nearMiss := composeStates(runs, "lab_thing.keyed", true)
	return out.String() + nearMiss.Error()
}

// randomSecret has characters that JSON, HCL and URLs escape, between words that survive any wrapping of lines.
func randomSecret(random *rand.Rand) (secret string, words []string) {
	const letters, marks = "ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ", `"\/<&+%$ é`
	for range 3 {
		word := make([]byte, 6)
		for i := range word {
			word[i] = letters[random.IntN(len(letters))]
		}
		words = append(words, string(word))
	}
	return strings.Join(words, string([]rune(marks)[random.IntN(len([]rune(marks)))])), words
}

func TestAPlantedSecretIsNeverPrinted(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3 {
		secret, words := randomSecret(random)
		words = append(words, base64.StdEncoding.EncodeToString([]byte(secret))[4:12])
		for sign, show := range signs {
			for place, spread := range copies {
				run := &evidence.Run{}
				show(run, secret)
				spread(run, secret)
				printed := everythingPrinted(t, run, false) + everythingPrinted(t, run, true)
				for _, word := range words {
					if strings.Contains(printed, word) {
						t.Errorf("%s, then %s: %q of %q is printed", sign, place, word, secret)
						break
					}
				}
			}
		}
	}
}

// This also shows that the test above would see a leak.
func TestAnUnmarkedStringIsPrintedOnlyOnRequest(t *testing.T) {
	for _, place := range []string{"equal", "derived", "inside JSON", "changed inside JSON", "a warning line"} {
		run := &evidence.Run{}
		copies[place](run, "ordinary")
		if strings.Contains(everythingPrinted(t, run, false), "ordinary") ||
			!strings.Contains(everythingPrinted(t, run, true), "ordinary") {
			t.Errorf("%s: want the value with --show-values alone", place)
		}
	}
}

func TestWhatOnlyItsShapeOrItsSuccessorGivesAway(t *testing.T) {
	run := &evidence.Run{Secrets: []string{"the-new-value"}}
	addUpdate(run, "plain", value.Str("CANARY-rotated"), value.Str("the-new-value"))
	addText(run, "-----BEGIN RSA PRIVATE KEY-----\nCANARY\n-----END RSA PRIVATE KEY-----")
	addText(run, "postgres://app:CANARY@db/main")
	addText(run, "export DB_PASSWORD=CANARY")
	if printed := everythingPrinted(t, run, true); strings.Contains(printed, "CANARY") {
		t.Error(printed)
	}
}

func TestANormalisedValueShowsNoneOfWhatItsSidesShare(t *testing.T) {
	run := &evidence.Run{}
	addUpdate(run, "plain", value.Str("Id CANARY End"), value.Str("id CANARY end"))
	addUpdate(run, "plain", value.Str(" CANARY\n"), value.Str("CANARY"))
	addUpdate(run, "plain", value.Str(`{"a":"CANARY","b":1}`), value.Str(`{"b":1,"a":"CANARY"}`))
	addUpdate(run, "plain", value.ListOf(value.Str("CANARY"), value.Str("b")), value.ListOf(value.Str("b"), value.Str("CANARY")))
	for _, resource := range run.Resources {
		resource.Detail.MarksKnown = true
	}
	if printed := everythingPrinted(t, run, false); strings.Contains(printed, "CAN") {
		t.Error(printed)
	}
}
