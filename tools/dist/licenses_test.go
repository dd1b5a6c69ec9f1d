package main

import (
	"path"
	"strings"
	"testing"
)

func TestAnArchiveHasTheNoticesOfWhatItLinks(t *testing.T) {
	t.Chdir("../..")
	files, err := readLicenses(target{"linux", "amd64"})
	if err != nil {
		t.Fatal(err)
	}
	textOf := func(pattern string) string {
		for _, f := range files {
			if matches, _ := path.Match(pattern, f.name); matches {
				return string(f.content)
			}
		}
		return ""
	}
	for pattern, want := range map[string]string{
		"licenses/go/LICENSE":                            "The Go Authors",
		"licenses/github.com/hashicorp/hcl/v2@*/LICENSE": "Mozilla Public License",
		"licenses/google.golang.org/grpc@*/NOTICE.txt":   "gRPC authors",
	} {
		if !strings.Contains(textOf(pattern), want) {
			t.Errorf("%s lacks %q", pattern, want)
		}
	}
	if textOf("licenses/pgregory.net/rapid@*/LICENSE") != "" {
		t.Error("a module that only tests import is listed")
	}
}
