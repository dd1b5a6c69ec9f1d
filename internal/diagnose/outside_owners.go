package diagnose

import (
	"slices"
	"strings"
	"sync"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the resources of the same state that put into an object what its refresh brought, as an attachment
// does with a role's list of policies. Each of them watches its own value, so none of it goes unseen.

// share is how much of a difference other resources account for.
type share uint8

const (
	noneOfIt share = iota
	partOfIt
	allOfIt
)

// owners builds the graph only if a difference needs it.
type owners struct{ graph func() graph }

func newOwners(run *evidence.Run) *owners {
	return &owners{sync.OnceValue(func() graph {
		withValues := *run
		if len(run.Objects) > 0 {
			withValues.Resources = run.Objects
		}
		return newGraph(&withValues)
	})}
}

func (o *owners) share(object refreshedObject, d Difference) share {
	id := object.refreshed.ID()
	if id == "" {
		return noneOfIt
	}
	g := o.graph()
	candidates := slices.DeleteFunc(slices.Clone(g.dependants[object.resource.Address.Config()]),
		func(other *evidence.Resource) bool { return other.Address.Config().IsData() || !g.managedBy(other)[id] })
	if slices.ContainsFunc(candidates, func(other *evidence.Resource) bool { return object.isSetBy(other, d) }) {
		return allOfIt
	}
	added, managed := removedElements(d.Path, d.Prior, d.Planned), 0
	for _, element := range added {
		if object.hasOwnerFor(element, candidates, g) {
			managed++
		}
	}
	switch {
	case managed == 0:
		return noneOfIt
	case managed < len(added) || len(removedElements(d.Path, d.Planned, d.Prior)) > 0:
		return partOfIt
	default:
		return allOfIt
	}
}

// hasOwnerFor reports whether a resource holds all of an element. A resource stands for one block: the one that opens
// a port for egress has every value of a rule that opens it for ingress.
func (o refreshedObject) hasOwnerFor(element value.Value, candidates []*evidence.Resource, g graph) bool {
	holders := slices.DeleteFunc(slices.Clone(candidates), func(other *evidence.Resource) bool {
		return !holdsAll(g.managedBy(other), element)
	})
	if len(holders) == 0 || element.Kind != value.Map {
		return len(holders) > 0
	}
	claimed := 0
	for _, attribute := range o.refreshed.Items() {
		for _, block := range attribute.Items() {
			isHeld := func(other *evidence.Resource) bool { return holdsAll(g.managedBy(other), block) }
			if block.Kind == value.Map && slices.ContainsFunc(holders, isHeld) {
				claimed++
			}
		}
	}
	return claimed <= len(holders)
}

// isSetBy reports whether another resource manages a whole attribute of this object, and has itself not drifted.
func (o refreshedObject) isSetBy(other *evidence.Resource, d Difference) bool {
	theirs, name := other.Detail, d.Path.Top()
	if other.Address.Config().Type() == o.resource.Address.Config().Type() ||
		!theirs.Upgraded.Present() || !value.Roughly(theirs.Upgraded, theirs.Prior) {
		return false
	}
	if theirs.Prior.ID() == o.refreshed.ID() {
		// It is a part of the object under a type of its own: aws_s3_bucket_cors_configuration for cors_rule.
		part, isPart := strings.CutPrefix(other.Address.Config().Type(), o.resource.Address.Config().Type()+"_")
		return (isPart && firstWord(part) == firstWord(name)) ||
			(hasContent(d.Prior) && alike.SameMeaning(theirs.Prior.Field(name), o.refreshed.Field(name)))
	}
	// Or it is one named block of the object, as aws_iam_role_policy is of inline_policy.
	if len(d.Path) != 3 || !hasContent(d.Prior) {
		return false
	}
	ownName := theirs.Prior.Field("name")
	return hasContent(ownName) && value.Equal(o.stored.At(d.Path[:2]).Field("name"), ownName) &&
		alike.SameMeaning(theirs.Prior.Field(d.Path[2].Name), d.Prior)
}

func firstWord(name string) string {
	word, _, _ := strings.Cut(name, "_")
	return word
}
