package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tftrace/tftrace/fixtures"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tftrace": main}) }

// TestScripts adds three commands to testscript's own:
//
//	unpack CASE            copies a recorded case into the script's directory
//	exits STATUS ARG...    runs tftrace and wants that exit status
//	cut FILE TEXT          cuts a file off where the text first stands
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ESCAPE", "\x1b[2J")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"unpack": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS(fixtures.Unpack(t, args[0]))))
			},
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				status := 0
				if exit, is := errors.AsType[*exec.ExitError](ts.Exec("tftrace", args[1:]...)); is {
					status = exit.ExitCode()
				}
				if strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d, want %s", status, args[0])
				}
			},
			"cut": func(ts *testscript.TestScript, _ bool, args []string) {
				start, _, found := strings.Cut(ts.ReadFile(args[0]), args[1])
				if !found {
					ts.Fatalf("%s lacks %q", args[0], args[1])
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(start), 0o600))
			},
		},
	})
}
