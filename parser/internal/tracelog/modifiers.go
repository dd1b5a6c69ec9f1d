package tracelog

import "bytes"

// This file learns which attributes force a replacement, from how the plugin framework describes their plan modifiers.
// A modifier is logged whether or not it acts, so that matters only for an attribute that was logged as changed.

// modifiersPerHint is how many modifiers are looked into after an attribute is first logged as changed. Those of the
// same call follow at once, and a large plan has too many to read them all.
const modifiersPerHint = 2000

type typedAttribute struct{ resourceType, name string }

type planModifiers struct {
	// replaces has each attribute that was logged as changed, and is true for those that force a replacement.
	replaces map[typedAttribute]bool
	toRead   int
}

func (p *planModifiers) await(changed typedAttribute) {
	if _, isKnown := p.replaces[changed]; isKnown || len(p.replaces) >= maxNotes {
		return
	}
	if p.replaces == nil {
		p.replaces = map[typedAttribute]bool{}
	}
	p.replaces[changed], p.toRead = false, modifiersPerHint
}

func (s *stream) planModifier(r record) {
	if s.run == nil || s.run.modifiers.toRead == 0 {
		return
	}
	modifiers := &s.run.modifiers
	modifiers.toRead--
	if !bytes.Contains(r.head, []byte("changes, Terraform will destroy and recreate the resource")) {
		return
	}
	attribute := typedAttribute{r.Field("tf_resource_type"), r.Field("tf_attribute_path")}
	if _, isAwaited := modifiers.replaces[attribute]; isAwaited {
		modifiers.replaces[attribute] = true
	}
}

// ForcesReplacement reports whether a change of the attribute replaces the object, by its plan modifier.
func (r *Run) ForcesReplacement(resourceType, name string) bool {
	return r.modifiers.replaces[typedAttribute{resourceType, name}]
}
