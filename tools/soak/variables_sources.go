package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// An inputKind is a way to give Terraform the value of a variable.
type inputKind string

const (
	byDefault       inputKind = "default"
	byEnvironment   inputKind = "TF_VAR_"
	byLoadedFile    inputKind = "file that Terraform loads itself"
	byVarOption     inputKind = "-var"
	byFile          inputKind = "-var-file"
	bySubstitution  inputKind = "-var-file=<(...)"
	byNamedPipe     inputKind = "-var-file of a named pipe"
	byStandardInput inputKind = "-var-file=/dev/stdin"
)

const (
	onCommandLine = "the command line"
	// highestSubstitution is the file descriptor that bash gives to the first <(...).
	highestSubstitution = 63
)

// An input sets some of a round's variables.
type input struct {
	kind inputKind
	// path is the var file, and carrier is where an option stands: onCommandLine, or a variable of the environment.
	path, carrier string
	// form writes an option: "-name=value", "-name value" or "--name=value".
	form        func(name, value string) []string
	assignments []assignment
}

type assignment struct {
	variable string
	value    literal
}

// text is the assignment as -var and TF_VAR_ take it: a string has no quotes there.
func (a assignment) text() string { return a.variable + "=" + unquoted(a.value) }

var (
	carriers    = []string{onCommandLine, onCommandLine, "TF_CLI_ARGS", "TF_CLI_ARGS_plan"}
	optionForms = []func(name, value string) []string{
		func(name, value string) []string { return []string{"-" + name + "=" + value} },
		func(name, value string) []string { return []string{"-" + name, value} },
		func(name, value string) []string { return []string{"--" + name + "=" + value} },
	}
)

// chooseInputs returns the inputs that need no option, and then options in a random order.
func chooseInputs(rng *rand.Rand) []*input {
	inputs := []*input{{kind: byDefault}, {kind: byEnvironment}}
	for _, path := range []string{
		"terraform.tfvars", "terraform.tfvars.json", "a.auto.tfvars.json", "b.auto.tfvars", "ignored.auto.tfvars",
	} {
		inputs = append(inputs, &input{kind: byLoadedFile, path: path})
	}
	kinds := []inputKind{
		byVarOption, byVarOption, byVarOption, byFile, byFile, byFile,
		bySubstitution, bySubstitution, byNamedPipe, byStandardInput,
	}
	rng.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
	for i, kind := range kinds[:4+rng.IntN(len(kinds)-3)] {
		option := &input{kind: kind, carrier: pick(rng, carriers), form: pick(rng, optionForms)}
		switch kind {
		case byFile:
			option.path = fmt.Sprintf(pick(rng, []string{"%d.tfvars", "vars/%d.tfvars.json", "ignored %d.tfvars"}), i)
		case bySubstitution:
			option.path = fmt.Sprintf("/dev/fd/%d", highestSubstitution-i)
		case byNamedPipe:
			option.path = pick(rng, []string{"ignored-pipe", "../pipe.tfvars", "../pipe.tfvars.json"})
		case byStandardInput:
			option.path = "/dev/stdin"
		}
		inputs = append(inputs, option)
	}
	return inputs
}

func (in *input) String() string {
	if in.kind == byLoadedFile {
		return in.path
	}
	if in.carrier == "" {
		return string(in.kind)
	}
	return fmt.Sprintf("%s in %s", in.kind, in.carrier)
}

func (in *input) isRegularFile() bool { return in.kind == byLoadedFile || in.kind == byFile }

func (in *input) fileContent() string {
	content := files{}
	for _, a := range in.assignments {
		content.set(in.path, a.variable, a.value)
	}
	if len(content) == 0 && strings.HasSuffix(in.path, ".json") {
		return "{}"
	}
	return content[in.path]
}

func (in *input) options() []string {
	if in.kind != byVarOption {
		return in.form("var-file", in.path)
	}
	var options []string
	for _, a := range in.assignments {
		options = append(options, in.form("var", a.text())...)
	}
	return options
}

// giveInputs adds the inputs to a command that ends in the arguments of plan. Each pipe is written once. The caller
// closes them when the command has ended.
func giveInputs(command *exec.Cmd, inputs []*input, moduleDir string) (closePipes func(), err error) {
	var closers []func()
	closePipes = func() {
		for _, closePipe := range closers {
			closePipe()
		}
	}
	inEnvironment := map[string][]string{}
	command.ExtraFiles = make([]*os.File, highestSubstitution-2)
	for _, in := range inputs {
		switch in.kind {
		case byEnvironment:
			for _, a := range in.assignments {
				command.Env = append(command.Env, "TF_VAR_"+a.text())
			}
		case byStandardInput:
			command.Stdin = strings.NewReader(in.fileContent())
		case bySubstitution:
			pipe, err := filledPipe(in.fileContent())
			if err != nil {
				return closePipes, err
			}
			closers = append(closers, func() { _ = pipe.Close() })
			descriptor, err := strconv.Atoi(filepath.Base(in.path))
			if err != nil {
				return closePipes, err
			}
			command.ExtraFiles[descriptor-3] = pipe
		case byNamedPipe:
			closers = append(closers, writeNamedPipe(filepath.Join(moduleDir, in.path), in.fileContent()))
		}
		if in.carrier == onCommandLine {
			command.Args = append(command.Args, in.options()...)
		} else if in.carrier != "" {
			for _, option := range in.options() {
				inEnvironment[in.carrier] = append(inEnvironment[in.carrier], shellQuoted(option))
			}
		}
	}
	for name, options := range inEnvironment {
		command.Env = append(command.Env, name+"="+strings.Join(options, " "))
	}
	return closePipes, nil
}

func shellQuoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// filledPipe relies on the content being smaller than a pipe's buffer.
func filledPipe(content string) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	_, err = writer.WriteString(content)
	return reader, errors.Join(err, writer.Close())
}

// writeNamedPipe serves the first reader alone. A failure shows as a wrong plan. The result frees whoever still waits.
func writeNamedPipe(path, content string) (release func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = os.WriteFile(path, []byte(content), 0o600)
	}()
	return func() {
		if bothEnds, err := os.OpenFile(path, os.O_RDWR|syscall.O_NONBLOCK, 0); err == nil {
			<-done
			_ = bothEnds.Close()
		}
	}
}
