package terraform

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestArgsAreParsedInTerraformsOrder(t *testing.T) {
	env := Env{`TF_CLI_ARGS=-var 'a=all' -out=env -refresh=false`, `TF_CLI_ARGS_plan=-var-file "two words" -json`}
	args, err := ParseArgs(strings.Fields("--var=a=typed -chdir db -target -var --out b -refresh -json=false -target=c.d"), env)
	must(t, err)
	want := []string{
		"-var-file=two words", "-var=a=all", "-var=a=typed", "-out=b",
		"-json", "-refresh=false", "-target=-var", "-refresh", "-json=false", "-target=c.d",
	}
	if diff := cmp.Diff(want, args.list()); diff != "" {
		t.Error(diff)
	}
	if args.Chdir != "db" || args.Has("json") || !args.Has("refresh") || args.Value("target") != "c.d" {
		t.Errorf("got %+v", args)
	}
}

func TestMalformedArgsAreRefused(t *testing.T) {
	if _, err := ParseArgs([]string{"-out"}, nil); err == nil {
		t.Error("-out without a value was accepted")
	}
	if _, err := ParseArgs(nil, Env{"TF_CLI_ARGS=-var 'a"}); err == nil {
		t.Error("an open quote was accepted")
	}
}

func TestUnchangedArgsGoAsTheyCame(t *testing.T) {
	env, typed := Env{"TF_CLI_ARGS=-no-color"}, []string{"--target", "a.b", "-var", "a=b"}
	args, err := ParseArgs(append([]string{"-chdir=db"}, typed...), env)
	must(t, err)
	if words, got := args.commandLine(env); !slices.Equal(words, typed) || !slices.Equal(got, env) {
		t.Errorf("got %q under %q", words, got)
	}
}

func TestChangedArgsKeepVariablesOffTheCommandLine(t *testing.T) {
	env := Env{`TF_CLI_ARGS=-out=env -var "password=it's \$1 \\n"`}
	args, err := ParseArgs([]string{"-var=a=b"}, env)
	must(t, err)
	args.Out = ""
	words, env := args.With("-lock=false").commandLine(env)
	if !slices.Equal(words, []string{"-var=a=b", "-lock=false"}) {
		t.Errorf("the command line is %q", words)
	}
	again, err := ParseArgs(words, env)
	must(t, err)
	if diff := cmp.Diff([]string{`-var=password=it's $1 \n`, "-var=a=b", "-lock=false"}, again.list()); diff != "" {
		t.Error(diff)
	}
}
