package plantext

import "github.com/tftrace/tftrace/internal/value"

// pairing gathers the elements of a list, or the blocks of one name.
//
// Terraform prints a changed element of a set as one that is removed and one that is added, and leaves out
// what is null in either. So an attribute that only one of them shows is null in the other.
type pairing struct {
	lists sides
	// removed and added are the positions of the objects that only one side has.
	removed, added []int
	// unknown is set when all of it is known only after apply.
	unknown bool
	// inDocument is set within JSON, where nothing is left out.
	inDocument bool
}

func newPairing() *pairing { return &pairing{lists: sides{value.ListOf(), value.ListOf()}} }

func (p *pairing) add(element sides) {
	hasBefore, hasAfter := element.before.Kind != value.Missing, element.after.Kind != value.Missing
	if !hasAfter && element.before.Form == value.Object {
		p.removed = append(p.removed, len(p.lists.before.Items()))
	}
	if !hasBefore && element.after.Form == value.Object {
		p.added = append(p.added, len(p.lists.after.Items()))
	}
	if hasBefore {
		p.lists.before = p.lists.before.Append(element.before)
	}
	if hasAfter {
		p.lists.after = p.lists.after.Append(element.after)
	}
}

// sides returns the two lists, which are partial where the text hides some of their elements.
func (p *pairing) sides(partial bool) sides {
	if !p.inDocument && len(p.removed) > 0 && len(p.added) > 0 {
		before, after := p.lists.before.Items(), p.lists.after.Items()
		setBefore, setAfter := knownNames(before, p.removed), knownNames(after, p.added)
		showNulls(before, p.removed, setAfter)
		showNulls(after, p.added, setBefore)
	}
	p.lists.before.Partial = partial
	p.lists.after.Partial = partial
	if p.unknown {
		p.lists.after = value.Of(value.Unknown)
	}
	return p.lists
}

// maxFilled bounds the nulls that are added to each object.
const maxFilled = 64

// knownNames lists the attributes of which some of the objects show a known value.
func knownNames(items []value.Value, objects []int) map[string]bool {
	names := map[string]bool{}
	for _, at := range objects {
		for i, item := range items[at].Items() {
			if item.Kind != value.Unknown && len(names) < maxFilled {
				names[items[at].Keys()[i]] = true
			}
		}
	}
	return names
}

// showNulls gives each object a null for the names that it lacks. Whatever else it lacks is not in the evidence.
func showNulls(items []value.Value, objects []int, names map[string]bool) {
	for _, at := range objects {
		entries := make(map[string]value.Value, len(names))
		for name := range names {
			entries[name] = value.Of(value.Null)
		}
		for i, key := range items[at].Keys() {
			entries[key] = items[at].Items()[i]
		}
		items[at] = mapOf(entries, value.Object, true)
	}
}
