package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/tftrace/tftrace/report"
)

const lockFileName = ".terraform.lock.hcl"

// checkOutputs runs first, so that no evidence is lost and no plan is run for a report with nowhere to go.
func (call *invocation) checkOutputs(flags *pflag.FlagSet, otherOutputs []string) error {
	if call.output == standardStream {
		call.output = ""
	}
	inputs := append(call.evidenceFiles(), call.baseline)
	for _, name := range otherOutputs {
		path := flags.Lookup(name).Value.String()
		if err := checkOutput("--"+name, path, inputs); err != nil {
			return err
		}
		inputs = append(inputs, path)
	}
	return checkOutput("--output", call.output, inputs)
}

func (call *invocation) evidenceFiles() []string {
	return slices.Concat(call.operands, []string{call.evidence.Plan, call.evidence.Lock, call.evidence.PreviousLock})
}

func checkOutput(flag, path string, inputs []string) error {
	if path == "" {
		return nil
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot use %s: %w", flag, err)
	}
	existing, err := os.Stat(path)
	switch {
	case err == nil && existing.IsDir():
		return fmt.Errorf("cannot use %s: %s is a directory", flag, path)
	case err == nil && !existing.Mode().IsRegular():
		// A pipe or a device holds nothing that could be lost.
		return nil
	}
	stdin, _ := os.Stdin.Stat()
	isInput := func(input string) bool {
		info, _ := os.Stat(input)
		same := os.SameFile(existing, info) || absolute(input) == absolute(path)
		return input != "" && same
	}
	if os.SameFile(existing, stdin) || slices.ContainsFunc(inputs, isInput) || filepath.Base(path) == lockFileName {
		return fmt.Errorf("%s would overwrite %s, which is part of the evidence; name another file", flag, path)
	}
	return nil
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// write sends a document to standard output, or to --output once it is whole.
func (call *invocation) write(layOut func(io.Writer, report.Layout) error) error {
	if call.output == "" {
		layout := layoutFor(os.Stdout, call.format)
		layout.Verbose = call.verbose
		return layOut(os.Stdout, layout)
	}
	var whole bytes.Buffer
	if err := layOut(&whole, report.Layout{Format: call.format, Verbose: call.verbose}); err != nil {
		return err
	}
	if err := replaceFile(call.output, whole.Bytes()); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}

// layoutFor fits a table to the file, if that is a terminal.
func layoutFor(file *os.File, format report.Format) report.Layout {
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return report.Layout{Format: format}
	}
	colour := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return report.Layout{Format: format, Width: width, Colour: colour}
}

// ciVariables are set by systems that may give a job a terminal, and keep what it prints. Most set the first.
var ciVariables = []string{
	"CI", "TF_IN_AUTOMATION", "BUILD_NUMBER", "JENKINS_URL", "TEAMCITY_VERSION", "TF_BUILD", "CODEBUILD_BUILD_ID",
	"ATLANTIS_TERRAFORM_VERSION",
}

// isReadOnScreen reports whether the report is a table that goes to a person's terminal, and so is kept nowhere.
func (call *invocation) isReadOnScreen(stdoutIsTerminal bool) bool {
	isTable := call.format == "" || call.format == report.Table
	inCI := slices.ContainsFunc(ciVariables, func(name string) bool { return os.Getenv(name) != "" })
	return stdoutIsTerminal && isTable && call.output == "" && !inCI
}
