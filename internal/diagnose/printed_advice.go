package diagnose

import (
	"regexp"
	"slices"

	"github.com/tftrace/tftrace/internal/value"
)

// This file has the advice for a printed plan, which says neither what is configured nor what the refresh brought.

// The variants of notHonoured for a value that the state lacks.
var (
	unread = variant{
		Title:  "the value is not read back",
		Advice: notReadBack.Advice, ProviderFix: notReadBack.ProviderFix, Remedy: notReadBack.Remedy,
	}
	unreadOrDefault = variant{
		Title: "a default of the provider, or a value that is not read back",
		Advice: Advice{
			Text:   "If you do not set `{path}`, try another version of the provider. " + keepConfigured,
			Report: true, Ignore: true,
		},
		ProviderFix: notReadBack.ProviderFix, Remedy: notReadBack.Remedy,
	}
)

// addedByController is the variant of apiDefault for a key whose value moves on, so writing it down would not last.
// It prints no block: without the schema, that would have to name all of the outermost attribute.
var addedByController = variant{
	Title: "a key that a controller or the platform adds",
	Advice: Advice{
		Text: "Add that key alone to `ignore_changes`, or to the provider's list of keys to ignore if it has one.",
	},
}

// qualifiedKey is a label or annotation that bears its owner's domain: example.com/revision, or revision.example.com.
var qualifiedKey = regexp.MustCompile(`^[a-z0-9-]+(?:\.[a-z0-9-]+)*\.(?:io|com|dev|net|org|sh)(?:/[\w.-]+)?$`)

// dropsOnlyQualifiedKeys reports whether the plan removes labels or annotations, all of which name an owner.
func dropsOnlyQualifiedKeys(d *Difference) bool {
	path, keys := d.Path, d.Prior.Keys()
	if last := path[len(path)-1]; d.Prior.Kind != value.Map && len(path) > 1 {
		path, keys = path[:len(path)-1], []string{last.Name}
	}
	holder := path[len(path)-1].Name
	isUnqualified := func(key string) bool { return !qualifiedKey.MatchString(key) }
	return (holder == "annotations" || holder == "labels") && len(keys) > 0 && !slices.ContainsFunc(keys, isUnqualified)
}

// renamedIn finds the argument that a printed plan sets to the very value which it takes from a sibling, where the
// difference is either of the two.
func (c change) renamedIn(d *Difference) (written, stored string) {
	parent, own := d.Path[:len(d.Path)-1], d.Path[len(d.Path)-1]
	prior, planned := c.paired.At(parent), c.Planned.At(parent)
	if !c.FromPlanText() || own.Kind != value.Attribute || len(prior.Keys())+len(planned.Keys()) > maxSiblings {
		return "", ""
	}
	moves := func(from, to string) bool {
		moved := prior.Field(from)
		// Two switches or small numbers are equal by chance.
		isDistinctive := moved.Scalar() && moved.Kind != value.Bool && len(moved.Text) >= minMovedLen
		return isDistinctive && planned.Field(from).Unset() && setsNothing(prior.Field(to)) &&
			value.Equal(moved, planned.Field(to))
	}
	for _, sibling := range value.UnionKeys(prior, planned) {
		if moves(own.Name, sibling) {
			return sibling, own.Name
		}
		if moves(sibling, own.Name) {
			return own.Name, sibling
		}
	}
	return "", ""
}

const (
	minMovedLen = 3
	// maxSiblings keeps the search linear in the size of a block.
	maxSiblings = 200
)
