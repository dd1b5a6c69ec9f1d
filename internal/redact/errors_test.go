package redact

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

func TestAnErrorKeepsWhatFailedAndLosesItsValues(t *testing.T) {
	policy := Knowing(nil, "example.com/acme/lab")
	for said, want := range map[string]string{
		`expected "rfc3339" to be a valid RFC3339 date, got "x": parsing time "x", with time_static.start, on main.tf line 7`: `expected "rfc3339" to be a valid RFC3339 date, got #, with time_static.start, on main.tf line 7`,
		`Error in function call, on m/a.tf line 1207: Call to function "cidrhost" failed: invalid CIDR address: hunter.`:      `Error in function call, on m/a.tf line 1207: Call to function "cidrhost" failed: invalid CIDR address: #`,
		`Bad host, with a_b.c["postgres://app:pass/word@db"], on main.tf line 2: lookup db.internal: no such host`:            `Bad host, with a_b.c["postgres://app:#@db"], on main.tf line 2: lookup #: no such host`,
		`a_b.c: reading Secret (name): api error AccessDenied: it's not allowed`:                                              `a_b.c: reading Secret #: api error AccessDenied: it's not allowed`,
		`The argument "name" is required, but no definition was found.`:                                                       "",
		`Resource precondition failed, with module.m.quirk_thing.a["eu"], on main.tf line 3: The size is too small.`:          "",
		`Run "terraform init" to install example.com/acme/lab 1.2.0`:                                                          "",
		"To begin, run:\n  terraform init":             "",
		`flag provided but not defined: -no-such-flag`: "",
		"panic: it is nil\n\ngoroutine 7 [running]:\nmain.(*thing).Read(0xc0001, {0x1})\n\t/src/thing.go:24 +0x1d": "",
	} {
		if want = strings.ReplaceAll(want, "#", Placeholder); want == "" {
			want = said
		}
		if got := policy.Error(said); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if again := policy.Error(want); again != want {
			t.Errorf("a recorded error changes in its report:\ngot  %s\nwant %s", again, want)
		}
	}
}

func TestAnUnknownValueIsRedactedHoweverItIsQuoted(t *testing.T) {
	quoting := []string{
		`cannot parse "@" as a date`, "cannot parse '@' as a date", "cannot parse `@` as a date", "cannot parse “@” as a date",
		"expected one of [@], but it is not", `the body {"a":"@"} is wrong`, `cut off after "@`,
		"must be short, got: @", "must be short, got @", "Not a date.\n\nGiven Value: @\nError: it is bad", "invalid address: @.",
		"missing closing ) in (@.",
	}
	values := []string{"canary", "canary horse staple", `a" canary "b`, "a' canary 'b", "one\ncanary", "x9-canary/Q"}
	for _, form := range quoting {
		for _, planted := range values {
			if got := Knowing(nil).Error(strings.ReplaceAll(form, "@", planted)); strings.Contains(got, "canary") {
				t.Errorf("%q in %q gives %q", planted, form, got)
			}
		}
	}
	for _, planted := range []string{"hunter2", "correct-horse", "xKqTbWzp", "10.0.0.1", "483920", "p@ss"} {
		if got := Knowing(nil).Error("the API refused " + planted + " today"); got != "the API refused (sensitive) today" {
			t.Errorf("got %q", got)
		}
	}
}

func TestAWarningRedactsWhatAFailedCommandSaid(t *testing.T) {
	got := Knowing(nil).Warning("Not recorded, because `tofu show -json` failed: the key \"canary\" is wrong")
	if want := "Not recorded, because `tofu show -json` failed: the key (sensitive) is wrong"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestAPlainWordIsRedactedWhereAnythingSaysThatItIsAValue(t *testing.T) {
	policy := New([]*evidence.Run{{Variables: map[string]string{"login": "otter"}}}, false)
	for said, want := range map[string]string{
		"the password swordfish was refused": "the password (sensitive) was refused",
		"the token is swordfish":             "the token is (sensitive)",
		"the API refused otter today":        "the API refused (sensitive) today",
		"the token has expired":              "the token has expired",
		"the password is invalid":            "the password is invalid",
		"password authentication failed":     "password authentication failed",
	} {
		if got := policy.Error(said); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
