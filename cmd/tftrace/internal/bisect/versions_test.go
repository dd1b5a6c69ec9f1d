package bisect

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

func TestCandidates(t *testing.T) {
	available := func() ([]string, error) {
		return []string{"1.10.0", "0.9.0", "1.2.0", "1.3.0-beta1", "1.9.0", "1.9.0", "latest", "2.0.0"}, nil
	}
	for text, want := range map[string]string{
		"1.10.0, v1.9,1.9.0":  "1.9.0 1.10.0",
		"1.0.0..1.10.0":       "1.2.0 1.9.0 1.10.0",
		"1.9.0..1.3.0-beta1":  "1.3.0-beta1 1.9.0",
		"1.0.0":               "at least two",
		"1.0.0,":              `"" is no version`,
		`1.0.0,2.0.0" }`:      "is no version",
		"1.0.0..1.5.0..2.0.0": "is no version",
		"3.0.0..4.0.0":        "fewer than two",
	} {
		var got []string
		wanted, err := parseVersions(text)
		if err == nil {
			got, err = wanted.candidates(available)
		}
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestArgumentsThatWriteOrSkipTheRefreshAreRefused(t *testing.T) {
	for _, args := range []string{"-out=p", "-out p", "-generate-config-out=x.tf", "-refresh=false"} {
		if checkArguments(parsed(strings.Fields(args))) == nil {
			t.Errorf("%s was let through", args)
		}
	}
	if err := checkArguments(parsed([]string{"-target=a.b", "-var", "out=1"})); err != nil {
		t.Error(err)
	}
}

func parsed(words []string) terraform.Args {
	args, _ := terraform.ParseArgs(words, nil)
	return args
}
