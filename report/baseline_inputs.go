package report

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
)

// This file digests what no plan shows of a change: "${a.id}-old" and "${a.id}-new" are both just unknown there.

// inputsPath stands for those inputs among an entry's attributes. No attribute has such a name.
const inputsPath = "(inputs)"

// noInputs is the digest of a replacement that has no provisioner yet. It is no reason to ask for the configuration.
var noInputs = fmt.Sprintf("%x", sha256.Sum256(nil))

// refusedInputs is a digest that no inputs have. It marks a follower that an update had to leave out.
var refusedInputs = strings.Repeat("0", 2*sha256.Size)

// maxInputFiles bounds the bytes that are read below one path that the configuration names.
const maxInputFiles = 256 << 20

// inputDigester reads the inputs of one run's changes from its configuration.
type inputDigester struct {
	run    *evidence.Run
	tree   func() *config.Tree
	policy *redact.Policy
	// files holds the result for each path, which many instances share.
	files map[string]inputsDigest
}

// inputsDigest has a digest or a reason, or neither where a change has no such inputs.
type inputsDigest struct {
	digest string
	reason skipReason
}

func (d inputsDigest) cannotBeDigested() bool {
	return d.reason == holdsASecret || d.reason == unverifiableInput
}

// literalSecret matches a string that is given to a write-only argument, or to one whose name says secret.
var literalSecret = regexp.MustCompile(`(?i)(_wo|password|private_key|secret|token) (= )?"`)

// of digests the expressions behind a change's unknown values, its provisioners, and the files that both read.
func (g inputDigester) of(f diagnose.Finding) inputsDigest {
	if f.Verdict != diagnose.KnockOn && f.Action != evidence.Replace && f.Action != evidence.Create {
		return inputsDigest{}
	}
	if g.tree() == nil {
		return inputsDigest{reason: lacksConfiguration}
	}
	inputs := g.tree().Resource(f.Address).Unseen(f.Resource)
	text, verifiable := g.withVariables(inputs)
	switch {
	case !verifiable:
		return inputsDigest{reason: unverifiableInput}
	case text == "" && f.Verdict != diagnose.KnockOn:
		return inputsDigest{digest: noInputs}
	case text == "":
		return inputsDigest{}
	case g.policy.Message(text) != text || literalSecret.MatchString(text) || g.hasLiteralInSecret(f, text):
		return inputsDigest{reason: holdsASecret}
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%d:%s%d:%s", len(f.Address), f.Address, len(text), text)
	for _, path := range slices.Concat(inputs.Files, g.ownFiles(inputs.MaybeFiles)) {
		file := g.file(path)
		if file.reason != "" {
			return file
		}
		fmt.Fprint(hash, file.digest)
	}
	return inputsDigest{digest: fmt.Sprintf("%x", hash.Sum(nil))}
}

// withVariables adds the values of -var arguments to the text. It fails for any other input that no file holds.
func (g inputDigester) withVariables(inputs config.Inputs) (string, bool) {
	text := inputs.Text
	for _, input := range inputs.Unverifiable {
		name, isVariable := strings.CutPrefix(input, "var.")
		assigned, isAssigned := g.run.Variables[name]
		options := g.run.VariableOptions
		// A later var file that could not be read may override it.
		at := slices.Index(options, evidence.VariableOption{Name: name})
		isLast := !slices.ContainsFunc(options[at+1:], func(o evidence.VariableOption) bool { return o.File != "" })
		if !isVariable || !isAssigned || !isLast {
			return "", false
		}
		text += fmt.Sprintf("\n%s=%q", name, assigned)
	}
	return text, true
}

// hasLiteralInSecret reports whether a string of the text may be a part of a sensitive attribute's value.
func (g inputDigester) hasLiteralInSecret(f diagnose.Finding, text string) bool {
	scope := g.policy.Scope(f.Resource)
	return strings.Contains(text, `"`) && slices.ContainsFunc(f.Causing(), func(d diagnose.Difference) bool {
		return d.Planned.Contains(value.Unknown) && scope.HoldsSecret(d.Path, d.Prior)
	})
}

// ownFiles keeps the files below the root module, such as a provisioner's script. /bin/sh differs between machines.
func (g inputDigester) ownFiles(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		relative, err := filepath.Rel(g.tree().Abs("."), path)
		return err != nil || relative == "." || !filepath.IsLocal(relative)
	})
}

// file digests a file, or the names and contents of all files in a directory.
func (g inputDigester) file(named string) inputsDigest {
	if result, isCached := g.files[named]; isCached {
		return result
	}
	hash, left := sha256.New(), int64(maxInputFiles)
	var result inputsDigest
	// WalkDir does not follow a link, not even at its root.
	target, err := filepath.EvalSymlinks(named)
	if err == nil {
		err = filepath.WalkDir(target, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fspath.ReadRegular(path, left)
			left -= int64(len(content))
			if text := string(content); g.policy.Known(text) != text {
				result.reason = holdsASecret
			}
			name := filepath.ToSlash(strings.TrimPrefix(path, target))
			fmt.Fprintf(hash, "%d:%s%d:", len(name), name, len(content))
			hash.Write(content)
			return err
		})
	}
	// fileexists() may ask for a file that is not there.
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		result.reason = unverifiableInput
	}
	result.digest = fmt.Sprintf("%x", hash.Sum(nil))
	g.files[named] = result
	return result
}
