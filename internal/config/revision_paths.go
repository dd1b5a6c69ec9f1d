package config

import (
	"regexp"
	"slices"
	"strings"
)

// This file tells which arguments of a data source name files on the machine that plans. No schema says so.

// PathUse is what reading a data source does with the strings in one of its arguments.
type PathUse uint8

// The uses.
const (
	NoPath       PathUse = iota
	ReadPath             // a file or directory that is read
	WrittenPath          // a file that is written, as archive_file writes its output_path
	ProgramInput         // text for a program, which may hold any path
)

// programTypes are the data sources that run a program of the user's.
var programTypes = []string{"external", "local_command", "shell_script", "toolbox_external"}

// PathUseOf goes by the name of a data source's type, and of its top-level argument.
func PathUseOf(typeName, argument string) PathUse {
	switch {
	case slices.Contains(programTypes, typeName):
		return ProgramInput
	case slices.Contains([]string{"output_path", "output_file", "result_output_file"}, argument):
		return WrittenPath
	case argument == "filename", argument == "chart",
		strings.HasSuffix(argument, "_dir"), strings.HasSuffix(argument, "_file"):
		return ReadPath
	default:
		return NoPath
	}
}

var (
	programNames = "(" + strings.Join(programTypes, "|") + ")"
	// Each has its native form, and then its JSON form.
	programBlock = regexp.MustCompile(
		`\b(data|ephemeral)\s+"?` + programNames + `\b|"` + programNames + `"\s*:\s*[{\[]`)
	moduleBlock = regexp.MustCompile(`\bmodule\s+["\w]|"module"\s*:`)
)

// RunsPrograms reports whether any of the modules may have a data source that runs a program.
func RunsPrograms(dirs []string, openTofu bool) bool { return Mentions(programBlock, dirs, openTofu) }

// CallsModules reports whether a module may call another.
func CallsModules(dir string, openTofu bool) bool {
	return Mentions(moduleBlock, []string{dir}, openTofu)
}
