package diagnose

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
)

// This file finds, by the configuration alone, why a separate resource has vanished: the object that it belongs to
// lists the same things in blocks of its own, as a security group does its rules, and so removes any other.

// byInlineBlocks is the test for a vanished object where no earlier run shows what removed it.
func (c change) byInlineBlocks() Result {
	if !c.vanished() || c.configuration() == nil {
		return noMatch
	}
	for _, source := range c.sources(c.resource.Address.Config()) {
		parent := c.instanceFor(source)
		// An object goes with a parent that is itself gone, as all do in a plan with another account.
		if parent == nil || source.IsData() || parent.Provider != c.resource.Provider ||
			(parent.Action != evidence.NoOp && parent.Action != evidence.Update) {
			continue
		}
		if name := c.inlineBlocksOf(parent); name != "" {
			why := "The refresh found no object. {others} has `" + name + "` blocks of its own, " +
				"and each apply of it removes any other."
			fix := "Move what this resource manages into those `" + name + "` blocks, and remove this resource."
			return c.ownedWith(parent, why).as(&variant{Advice: Advice{Text: fix, NoEdit: true}})
		}
	}
	return noMatch
}

// instanceFor returns a resource's only instance, or the one with the keys of this change, or nil.
func (c change) instanceFor(resource address.Config) *evidence.Resource {
	instances := c.instances()[resource]
	if len(instances) == 1 {
		for _, only := range instances {
			return only
		}
	}
	return instances[keyedName(resource, c.resource.Address)]
}

// indexInstances holds each resource's instances by keyedName.
func indexInstances(run *evidence.Run) map[address.Config]map[string]*evidence.Resource {
	instances := map[address.Config]map[string]*evidence.Resource{}
	for _, resource := range run.Resources {
		name := resource.Address.Config()
		if instances[name] == nil {
			instances[name] = map[string]*evidence.Resource{}
		}
		instances[name][keyedName(name, resource.Address)] = resource
	}
	return instances
}

// inlineBlocksOf returns the type of the parent's nested blocks that describe what this resource does, or "".
func (c change) inlineBlocksOf(parent *evidence.Resource) string {
	tree := c.configuration()
	outer := tree.Resource(parent.Address).Block
	if c.isOfSameType(parent) || parent.Ignores || len(parent.Ignored) > 0 {
		return ""
	}
	_, names := outer.Names()
	for _, name := range names {
		if !c.standsFor(name, parent) {
			continue
		}
		blocks, _ := tree.Nested(outer, name)
		if slices.ContainsFunc(blocks, c.hasArgumentsOf) {
			return name
		}
	}
	return ""
}

// standsFor reports whether this resource names a type of block: in its own type, as lab_group_ingress_rule does
// `ingress`, or in an argument, as type = "ingress" does.
func (c change) standsFor(blockType string, parent *evidence.Resource) bool {
	noun := blockType[strings.LastIndexByte(blockType, '_')+1:]
	words := strings.Split(c.resource.Address.Config().Type(), "_")
	// A word that both types have says nothing, unless it ends this one, as in lab_route beside lab_route_table.
	isOwnWord := slices.Contains(words, noun) &&
		!slices.Contains(strings.Split(parent.Address.Config().Type(), "_"), noun)
	if isOwnWord || words[len(words)-1] == noun {
		return true
	}
	own := c.block().Block
	arguments, _ := own.Names()
	return slices.ContainsFunc(arguments, func(name string) bool {
		written, _ := own.Expr(name)
		text, _ := c.configuration().Text(written)
		return text == blockType
	})
}

// minSharedArguments is how many of a block's arguments a resource must have too.
const minSharedArguments = 2

// hasArgumentsOf reports whether this resource sets at least half of a block's arguments. It may put a word before
// each, as in destination_cidr_block.
func (c change) hasArgumentsOf(inline config.Block) bool {
	own, _ := c.block().Block.Names()
	theirs, _ := inline.Names()
	shared := 0
	for _, name := range theirs {
		isSame := func(mine string) bool { return mine == name || strings.HasSuffix(mine, "_"+name) }
		if slices.ContainsFunc(own, isSame) {
			shared++
		}
	}
	return shared >= minSharedArguments && 2*shared >= len(theirs)
}
