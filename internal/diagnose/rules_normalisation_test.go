package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Each kind has a prior, a normalisation of it, and a false positive that means something else. The comparer's own
// tests have many more.
var _ = func() bool {
	for kind, forms := range map[alike.Kind][3]string{
		alike.JSONFormat:     {`"{\"k\": 1}"`, `"{\"k\":1}"`, `"{\"k\":2}"`},
		alike.YAMLFormat:     {`"k: [1]\n"`, `"k:\n- 1\n"`, `"k:\n- 2\n"`},
		alike.Order:          {`["x","y"]`, `["y","x"]`, `["y","z"]`},
		alike.ServerAdded:    {`"{\"k\":1,\"l\":2}"`, `"{\"k\":1}"`, `"{\"k\":2}"`},
		alike.LetterCase:     {`"tcp"`, `"TCP"`, `"UDP"`},
		alike.Whitespace:     {`"x y\n"`, `"x y"`, `"xy"`},
		alike.TrailingDot:    {`"a.example."`, `"a.example"`, `"b.example"`},
		alike.NumberFormat:   {`"0.0"`, `"0"`, `"0.1"`},
		alike.NumberAsString: {`"600"`, `600`, `60`},
		alike.Duration:       {`"86400"`, `"24h"`, `"24m"`},
		alike.Instant:        {`"2030-01-01T01:00:00+01:00"`, `"2030-01-01T00:00:00Z"`, `"2030-01-01T01:00:00Z"`},
		alike.Size:           {`"1536Mi"`, `"1.5Gi"`, `"1536M"`},
		alike.Identifier:     {`"projects/p/topics/news"`, `"news"`, `"ews"`},
		alike.Quotes:         {`"'x'"`, `"x"`, `"y"`},
		alike.Version:        {`"8.0.35"`, `"8.0"`, `"8.0.3"`},
		alike.HostMask:       {`"10.0.0.1/32"`, `"10.0.0.1"`, `"10.0.0.1/24"`},
		alike.IPv6:           {`"2001:db8::1"`, `"2001:db8:0::1"`, `"2001:db8:1::"`},
		alike.TrailingSlash:  {`"https://a.example/b/"`, `"https://a.example/b"`, `"https://a.example"`},
		alike.XMLFormat:      {`"<a><b/></a>"`, `"<a> <b /> </a>"`, `"<a><c/></a>"`},
		alike.Base64:         {`"YWRtaW4="`, `"admin"`, `"guest"`},
		alike.OneElement:     {`"{\"k\":[1]}"`, `"{\"k\":1}"`, `"{\"k\":2}"`},
		alike.ZerosDropped:   {`"{\"k\":1}"`, `"{\"k\":1,\"l\":0}"`, `"{\"k\":0}"`},
		alike.ResolvedName:   {`"INT(11)"`, `"INT"`, `"INT(4)"`},
		alike.Escapes:        {`"\\052.a.example"`, `"*.a.example"`, `"b.a.example"`},
		alike.KeyComment:     {`"ssh-rsa AAAAB3"`, `"ssh-rsa AAAAB3 ci"`, `"ssh-rsa AAAAB4 ci"`},
		alike.Everyone:       {`"{\"k\":{\"AWS\":\"*\"}}"`, `"{\"k\":\"*\"}"`, `"{\"k\":\"x\"}"`},
	} {
		prior := `"a":` + forms[0]
		given(Rules[causeOf(kind)], cases{
			"normalised": {edit(prior, `"a":`+forms[1]), "suspect " + string(kind) + " provider: a"},
		}, cases{
			"changed": {edit(prior, `"a":`+forms[2]), "real config-edit config: a"},
		})
	}
	return true
}()

func TestEquivalenceAloneIsOnlySuspect(t *testing.T) {
	warned := func(then *evidence.Run) {
		note := evidence.Note{Path: value.Attr("a"), Was: value.Str("24h"), Now: value.Str("86400")}
		then.ApplyCalls, then.Resources = nil, []*evidence.Resource{{Address: "lab_thing.a", WasApplied: true, ApplyNotes: []evidence.Note{note}}}
	}
	const proved, suspected = "spurious duration-spelling provider apply recurring: a", "suspect duration-spelling provider: a"
	cases{
		"the apply answered so":                   {edit(seconds, hours).afterApply(hours, seconds, true), proved},
		"a warning of the apply":                  {edit(seconds, hours).afterApply("", "", true).earlier(warned), proved},
		"the apply was a sibling's":               {edit(seconds, hours).afterApply(hours, seconds+`,"id":"object-2"`, true), suspected},
		"only the refresh brought it":             {update(hours, seconds, hours, hours), "suspect duration-spelling provider read: a"},
		"a number that the refresh made a string": {update(`"a":600`, `"a":"600"`, `"a":600`, `"a":600`), "suspect number-vs-string provider read: a"},
		"edited since the apply":                  {edit(seconds, hours).afterApplying(seconds, seconds), "proved real config-edit config: a"},
		"a secret's case":                         {edit(`"a":"tcp"`, `"a":"TCP"`).marked(), "real config-edit config: a"},
		"beside a real one":                       {edit(`"a":"tcp","b":1`, `"a":"TCP","b":2`), "real config-edit config: b a"},
	}.check(t)
}
