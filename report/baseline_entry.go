package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file makes a baseline's entry of a change, or says what stands in the way.

// obstacle is why a spurious or suspect change cannot enter a baseline. Its text ends a warning.
type obstacle string

const (
	secretRoot  obstacle = "a baseline holds no digest of a secret"
	unseenRoot  obstacle = "the evidence lacks the exact values, which `tftrace plan` has"
	unknownMark obstacle = "the evidence does not say which strings are sensitive. Add the plan JSON with `--plan`, " +
		"use `tftrace plan`, or vouch with `--show-values` that none is"
)

// entryOf returns an entry unless a root is secret or unseen. One with unknownMark may be matched, but not written.
func entryOf(f diagnose.Finding, unit string, policy *redact.Policy) (document.BaselineEntry, obstacle) {
	entry := document.BaselineEntry{Unit: unit, Address: f.Address, Action: f.Action, Provider: f.Provider}
	if policy.Address(f.Address) != f.Address || policy.Name(unit) != unit {
		return entry, secretRoot
	}
	if !hasOwnStates(f) {
		return entry, unseenRoot
	}
	scope := policy.Scope(f.Resource)
	roots := rootsToDigest(f)
	if slices.ContainsFunc(roots, func(d diagnose.Difference) bool { return holdsSecret(scope, d) }) {
		return entry, secretRoot
	}
	if !showsWhole(f, roots) {
		return entry, unseenRoot
	}
	var inTheWay obstacle
	for _, d := range roots {
		path := plainPath(d.Path)
		entry.Roots = append(entry.Roots, document.BaselineRoot{Path: path, Digest: digest(string(f.Address), path, d)})
		// Without marks any string may be a password, and a digest lets a reader of the file try guesses.
		if !f.Detail.MarksKnown && !mayBePrinted(scope, d) {
			inTheWay = unknownMark
		}
	}
	slices.SortFunc(entry.Roots, compareRoots)
	return entry, inTheWay
}

// hasOwnStates reports whether the evidence has values that are surely this change's.
func hasOwnStates(f diagnose.Finding) bool {
	detail := f.Detail
	if detail == nil || len(detail.Candidates) > 0 || f.Deposed != "" {
		return false
	}
	hasPrior := detail.Prior.Present() || f.Action == evidence.Create
	return hasPrior && detail.Planned.Present()
}

// rootsToDigest lets the whole object stand in where a change has no root, so that any edit of it shows.
func rootsToDigest(f diagnose.Finding) []diagnose.Difference {
	roots := slices.DeleteFunc(slices.Clone(f.Differences), func(d diagnose.Difference) bool { return !d.Causing })
	if len(roots) == 0 {
		return []diagnose.Difference{{Prior: f.Detail.Prior.Or(value.Of(value.Null)), Planned: f.Detail.Planned}}
	}
	return roots
}

func holdsSecret(scope redact.Scope, d diagnose.Difference) bool {
	keyIsSecret := !slices.Equal(scope.Path(d.Path), d.Path)
	return keyIsSecret || scope.HoldsSecret(d.Path, d.Prior) || scope.HoldsSecret(d.Path, d.Planned)
}

func mayBePrinted(scope redact.Scope, d diagnose.Difference) bool {
	isHidden := func(v value.Value) bool { return scope.Side(d.Path, v, normalisationOf(d)).Contains(value.Masked) }
	return !isHidden(d.Prior) && !isHidden(d.Planned)
}

// showsWhole reports whether another change would have other roots, or other values at them.
func showsWhole(f diagnose.Finding, roots []diagnose.Difference) bool {
	rendered := f.Detail.FromPlanText()
	for _, d := range roots {
		positionHidden := slices.ContainsFunc(d.Path, func(step value.Step) bool { return step.Kind == value.SomeIndex })
		// The plan text shows a respaced string once, and of an object only what differs.
		differenceHidden := rendered && (len(d.Path) == 0 || value.Equal(d.Prior, d.Planned))
		if d.Unanswered || positionHidden || differenceHidden || !isExact(d.Prior, rendered) || !isExact(d.Planned, rendered) {
			return false
		}
	}
	return !mayHideEdit(f)
}

// mayHideEdit reports whether the plan text withholds a value beside the roots, which may be a new password.
func mayHideEdit(f diagnose.Finding) bool {
	return slices.ContainsFunc(f.Differences, func(d diagnose.Difference) bool { return d.Planned.Contains(value.Masked) })
}

func isExact(v value.Value, rendered bool) bool {
	// A heredoc loses the blanks at the ends of its lines.
	isHeredoc := rendered && strings.Contains(v.Text, "\n")
	if !v.Present() || v.Partial || v.Kind == value.Document || isHeredoc {
		return false
	}
	return !slices.ContainsFunc(v.Items, func(item value.Value) bool { return !isExact(item, rendered) })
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
		fmt.Fprintf(w, "list %d;", len(v.Items))
	default:
		fmt.Fprintf(w, "map %d;", len(v.Items))
	}
	for i, item := range v.Items {
		if v.Kind == value.Map {
			fmt.Fprintf(w, "%d:%s", len(v.Keys[i]), v.Keys[i])
		}
		writeExactly(w, item)
	}
}
