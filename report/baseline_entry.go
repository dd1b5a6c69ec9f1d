package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file makes a baseline's entry of a change, or says why it can have none.

// skipReason is why a change cannot enter a baseline. Its text ends a warning.
type skipReason string

const (
	holdsASecret skipReason = "a baseline holds no digest of a secret"
	lacksValues  skipReason = "the evidence lacks the exact values, which `tftrace plan` has"
	lacksMarks   skipReason = "the evidence does not say which strings are sensitive. " +
		"Add the plan JSON with `--plan`, " +
		"use `tftrace plan`, or vouch with `--show-values` that none is"
	lacksConfiguration skipReason = "it rests on expressions that no plan shows, so run tftrace in the root module"
	unverifiableInput  skipReason = "an unknown value draws on an input that no file holds, such as a TF_VAR_ variable"
)

// entryOf returns a change's entry, which has no digest if there is a reason to skip it.
// One with lacksMarks has them: it may be matched, but not written.
func entryOf(f diagnose.Finding, unit string, policy *redact.Policy) (document.BaselineEntry, skipReason) {
	entry := document.BaselineEntry{Unit: unit, Address: f.Address, Action: f.Action, Provider: f.Provider}
	if hasSecretName(entry, policy) {
		return entry, holdsASecret
	}
	if !hasOwnStates(f) {
		return entry, lacksValues
	}
	scope := policy.Scope(f.Resource)
	attributes := attributesToDigest(f)
	switch {
	case slices.ContainsFunc(attributes, func(d diagnose.Difference) bool { return holdsSecret(scope, d) }):
		return entry, holdsASecret
	case !showsWhole(f, attributes):
		return entry, lacksValues
	}
	var reason skipReason
	for _, d := range attributes {
		// Without marks any string may be a password, and a digest lets a reader of the file try guesses.
		if !f.Detail.MarksKnown && !mayBePrinted(scope, d) {
			reason = lacksMarks
		}
	}
	for _, d := range slices.Concat(attributes, lifecycleAttributes(f)) {
		path := plainPath(d.Path)
		entry.Attributes = append(entry.Attributes,
			document.BaselineAttribute{Path: path, Digest: digest(string(f.Address), path, d)})
	}
	slices.SortFunc(entry.Attributes, compareAttributes)
	return entry, reason
}

func hasSecretName(entry document.BaselineEntry, policy *redact.Policy) bool {
	return policy.Address(entry.Address) != entry.Address || policy.Name(entry.Unit) != entry.Unit
}

// lifecycleAttributes stand for what triggers a replacement, and for the actions that the change invokes.
// Their values are addresses without keys, so they hold no secret.
func lifecycleAttributes(f diagnose.Finding) []diagnose.Difference {
	var attributes []diagnose.Difference
	add := func(name string, addresses []address.Config) {
		list := value.ListOf()
		for _, addr := range slices.Compact(slices.Sorted(slices.Values(addresses))) {
			list = list.Append(value.Str(string(addr)))
		}
		path := value.Attr("lifecycle").Child(value.Step{Name: name})
		attributes = append(attributes, diagnose.Difference{Path: path, Prior: value.Of(value.Null), Planned: list})
	}
	if f.Reason == evidence.Triggered {
		var triggers []address.Config
		for _, cause := range f.CausedBy {
			triggers = append(triggers, cause.Config())
		}
		add("replace_triggered_by", triggers)
	}
	if len(f.Invokes) > 0 {
		add("action_trigger", f.Invokes)
	}
	return attributes
}

// hasOwnStates reports whether the evidence has values that are surely this change's.
func hasOwnStates(f diagnose.Finding) bool {
	detail := f.Detail
	if detail == nil || len(detail.Candidates) > 0 || f.Deposed != "" || detail.Fidelity == evidence.Mismatched {
		return false
	}
	hasPrior := detail.Prior.Present() || f.Action == evidence.Create
	return hasPrior && detail.Planned.Present() && !detail.MayHideSecretChange()
}

// attributesToDigest lets the whole object stand in where a change has no causing attribute, so that any edit of it
// shows. Of a knock-on update or replacement only the names count, since its values are compared with the state's.
func attributesToDigest(f diagnose.Finding) []diagnose.Difference {
	if f.Verdict == diagnose.KnockOn && f.Action.Compares() {
		var attributes []diagnose.Difference
		for _, d := range f.Causing() {
			path := value.Attr(d.Path.Top())
			if !slices.ContainsFunc(attributes, func(other diagnose.Difference) bool { return other.Path.Same(path) }) {
				unknown := value.Of(value.Unknown)
				attributes = append(attributes, diagnose.Difference{Path: path, Prior: unknown, Planned: unknown})
			}
		}
		return attributes
	}
	if causing := f.Causing(); len(causing) > 0 {
		return causing
	}
	return []diagnose.Difference{{Prior: f.Detail.Prior.Or(value.Of(value.Null)), Planned: f.Detail.Planned}}
}

func holdsSecret(scope redact.Scope, d diagnose.Difference) bool {
	keyIsSecret := !slices.Equal(scope.Path(d.Path), d.Path)
	return keyIsSecret || scope.HoldsSecret(d.Path, d.Prior) || scope.HoldsSecret(d.Path, d.Planned)
}

func mayBePrinted(scope redact.Scope, d diagnose.Difference) bool {
	isHidden := func(v value.Value) bool { return scope.Side(d.Path, v, normalisationOf(d)).Contains(value.Masked) }
	return !isHidden(d.Prior) && !isHidden(d.Planned)
}

// showsWhole reports whether another change would have other causing attributes, or other values at them.
func showsWhole(f diagnose.Finding, attributes []diagnose.Difference) bool {
	printed := f.Detail.FromPlanText()
	for _, d := range attributes {
		positionHidden := slices.ContainsFunc(d.Path, func(step value.Step) bool {
			return step.Kind == value.SomeIndex
		})
		// The plan text shows a string that differs in whitespace once, and of an object only what differs.
		differenceHidden := printed && (len(d.Path) == 0 || value.Equal(d.Prior, d.Planned))
		exact := isExact(d.Prior, printed) && isExact(d.Planned, printed)
		if d.Unanswered || positionHidden || differenceHidden || !exact {
			return false
		}
	}
	return !mayHideEdit(f)
}

// mayHideEdit reports whether the plan text masks a value beside the causing attributes, which may be a new password,
// or whether somebody left lines out of it.
func mayHideEdit(f diagnose.Finding) bool {
	isShortened := f.Detail.FromPlanText() && !f.Detail.MarksKnown
	isMasked := func(d diagnose.Difference) bool { return d.Planned.Contains(value.Masked) }
	return isShortened || slices.ContainsFunc(f.Differences, isMasked)
}

func isExact(v value.Value, printed bool) bool {
	// A heredoc loses the blanks at the ends of its lines.
	isHeredoc := printed && strings.Contains(v.Text, "\n")
	if !v.Present() || v.Partial || v.Kind == value.Document || isHeredoc {
		return false
	}
	return !slices.ContainsFunc(v.Items(), func(item value.Value) bool { return !isExact(item, printed) })
}

// plainPath writes a key as it does an attribute, since only a schema tells the two apart.
func plainPath(path value.Path) string {
	path = slices.Clone(path)
	for i := range path {
		if path[i].Named() {
			path[i].Kind = value.Attribute
		}
	}
	return path.String()
}

// digest is part of the file format. It covers the place too, so that equal values in two places do not show as such.
func digest(address, path string, d diagnose.Difference) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%d:%s%d:%s", len(address), address, len(path), path)
	writeExactly(hash, d.Prior)
	writeExactly(hash, d.Planned)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// writeExactly writes what every kind of evidence agrees on, and so leaves out a value's Form and Type.
func writeExactly(w io.Writer, v value.Value) {
	switch {
	case v.Unset():
		fmt.Fprint(w, "null;")
	case v.Kind == value.Unknown:
		fmt.Fprint(w, "unknown;")
	case v.Kind == value.Bool:
		fmt.Fprintf(w, "%s;", v.Text)
	case v.Kind == value.Number && !value.TravelsAsString(v.Text):
		fmt.Fprintf(w, "number %s;", v.Text)
	case v.Scalar():
		fmt.Fprintf(w, "text %d:%s;", len(v.Text), v.Text)
	case v.Kind == value.List:
		fmt.Fprintf(w, "list %d;", len(v.Items()))
	default:
		fmt.Fprintf(w, "map %d;", len(v.Items()))
	}
	for i, item := range v.Items() {
		if v.Kind == value.Map {
			fmt.Fprintf(w, "%d:%s", len(v.Keys()[i]), v.Keys()[i])
		}
		writeExactly(w, item)
	}
}
