package terraform

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"
)

// The variables from which a plan takes arguments, before those of its command line and in this order.
const (
	planArgsVariable = "TF_CLI_ARGS_plan"
	allArgsVariable  = "TF_CLI_ARGS"
)

// Args are the arguments of a plan, those from TF_CLI_ARGS and TF_CLI_ARGS_plan included.
type Args struct {
	// Chdir, Out and State are the last values of those options.
	Chdir, Out, State string
	// Vars are in the order given, in which a later one overrides an earlier.
	Vars []VarOption
	// Rest are the others, in order. An option is one word with one dash: "--target X" is "-target=X".
	Rest []string

	// typed is the command line as it was given, less -chdir, and parsed is what list returned for it.
	typed, parsed []string
}

// VarOption is one -var-file or one -var.
type VarOption struct {
	// File is absolute, or starts at the root module. It is empty for a -var.
	File string
	// Assignment is the NAME=VALUE of a -var.
	Assignment string
	// Piped is the content of a File that is a pipe, and so must not be opened again. It is nil for any other.
	Piped []byte

	fromEnv bool
}

// Name returns the variable that a -var sets, or "" for a file.
func (v VarOption) Name() string {
	name, _, _ := strings.Cut(v.Assignment, "=")
	return strings.TrimSpace(name)
}

func (v VarOption) option() string {
	if v.File != "" {
		return "-var-file=" + v.File
	}
	return "-var=" + v.Assignment
}

// valueOptions are those of Terraform's and OpenTofu's `plan` that take the next word when they have no "=".
var valueOptions = []string{
	"backup", "chdir", "deprecation", "exclude", "exclude-file", "generate-config-out", "invoke", "json-into",
	"lock-timeout", "out", "parallelism", "replace", "state", "state-out", "target", "target-file", "var", "var-file",
}

// ParseArgs reads the words that follow `plan`, among which -chdir may stand, and those that env adds.
func ParseArgs(words []string, env Env) (Args, error) {
	var all []string
	for _, variable := range []string{planArgsVariable, allArgsVariable} {
		// Terraform splits them with the same library.
		more, err := shellwords.Parse(env.Get(variable))
		if err != nil {
			return Args{}, fmt.Errorf("cannot split %s into arguments: %w", variable, err)
		}
		all = append(all, more...)
	}
	envWords := len(all)
	all = append(all, words...)

	var args Args
	for start, end := 0, 0; start < len(all); start = end {
		end = start + 1
		name, value, hasValue := splitOption(all[start])
		if !hasValue && slices.Contains(valueOptions, name) {
			if end == len(all) {
				return Args{}, fmt.Errorf("the argument -%s needs a value", name)
			}
			value, hasValue, end = all[end], true, end+1
		}
		if name != "chdir" && end > envWords {
			args.typed = append(args.typed, all[max(start, envWords):end]...)
		}
		switch {
		case name == "chdir":
			args.Chdir = value
		case name == "out":
			args.Out = value
		case name == "state":
			args.State = value
		case name == "var":
			args.Vars = append(args.Vars, VarOption{Assignment: value, fromEnv: start < envWords})
		case name == "var-file" && value != "":
			args.Vars = append(args.Vars, VarOption{File: value, fromEnv: start < envWords})
		case name == "":
			args.Rest = append(args.Rest, all[start])
		case hasValue:
			args.Rest = append(args.Rest, "-"+name+"="+value)
		default:
			args.Rest = append(args.Rest, "-"+name)
		}
	}
	args.parsed = args.list()
	return args, nil
}

// splitOption reads -name, -name=value and the same with two dashes. The name is empty for a word that is no option.
func splitOption(word string) (name, value string, hasValue bool) {
	option, isOption := strings.CutPrefix(word, "-")
	if !isOption {
		return "", "", false
	}
	return strings.Cut(strings.TrimPrefix(option, "-"), "=")
}

// Values returns each value of an option in Rest, such as "target".
func (a Args) Values(name string) []string {
	var values []string
	for _, word := range a.Rest {
		if own, value, _ := splitOption(word); own == name {
			values = append(values, value)
		}
	}
	return values
}

// Value returns the last value of an option in Rest, or "".
func (a Args) Value(name string) string {
	values := a.Values(name)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// Switch returns the last setting of a boolean option, such as "refresh", and whether it is given at all.
func (a Args) Switch(name string) (on, given bool) {
	if len(a.Values(name)) == 0 {
		return false, false
	}
	isTrue, _ := strconv.ParseBool(a.Value(name))
	return isTrue || a.Value(name) == "", true
}

// Has reports whether a boolean option that is off by default, such as "json", is on.
func (a Args) Has(name string) bool {
	on, _ := a.Switch(name)
	return on
}

// With returns a copy with options added to Rest, where they override earlier ones.
func (a Args) With(options ...string) Args {
	a.Rest = slices.Concat(a.Rest, options)
	return a
}

// Without returns a copy whose Rest lacks the named options.
func (a Args) Without(names ...string) Args {
	a.Rest = slices.DeleteFunc(slices.Clone(a.Rest), func(word string) bool {
		name, _, _ := splitOption(word)
		return slices.Contains(names, name)
	})
	return a
}

// list returns the words that follow `plan`, those of Vars first.
func (a Args) list() []string {
	var words []string
	for _, variable := range a.Vars {
		words = append(words, variable.option())
	}
	if a.Out != "" {
		words = append(words, "-out="+a.Out)
	}
	if a.State != "" {
		words = append(words, "-state="+a.State)
	}
	return append(words, a.Rest...)
}

// commandLine returns the words and the environment that give a plan these arguments. Unchanged arguments go as they
// came. Of changed ones, a -var from the environment stays there, since any user of the machine can read a command
// line.
func (a Args) commandLine(env Env) ([]string, Env) {
	if a.parsed != nil && slices.Equal(a.list(), a.parsed) {
		return a.typed, env
	}
	env = env.Without(planArgsVariable, allArgsVariable)
	count := 0
	for count < len(a.Vars) && a.Vars[count].fromEnv {
		count++
	}
	if count > 0 {
		env = env.With(planArgsVariable + "=" + quoted(a.Vars[:count]))
	}
	return a.list()[count:], env
}

// quoted writes options as the value of TF_CLI_ARGS.
func quoted(variables []VarOption) string {
	var words []string
	for _, variable := range variables {
		words = append(words, "'"+strings.ReplaceAll(variable.option(), "'", `'\''`)+"'")
	}
	return strings.Join(words, " ")
}

// WithoutVarValues returns a logged command line with the value of each -var blanked: "-var", "a=b" becomes "-var",
// "a=".
func WithoutVarValues(words []string) []string {
	blank := func(assignment string) string {
		if name, _, named := strings.Cut(assignment, "="); named {
			return name + "="
		}
		return "="
	}
	words = slices.Clone(words)
	for i, word := range words {
		switch name, value, hasValue := splitOption(word); {
		case name != "var":
		case hasValue:
			words[i] = strings.TrimSuffix(word, value) + blank(value)
		case i+1 < len(words):
			words[i+1] = blank(words[i+1])
		}
	}
	return words
}
