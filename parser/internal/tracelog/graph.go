package tracelog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
)

// This file reads the lines that core logs while it builds a graph.

// legacyNamespace is how Terraform itself names a provider of 0.12, which has only a name.
const legacyNamespace = "registry.terraform.io/-/"

func (s *stream) needs(r record) {
	vertex, rest, _ := text.CutQuoted(r.rest())
	node, needed, found := strings.Cut(rest, ") needs ")
	if !found {
		return
	}
	run := s.current()
	addr, suffix := address.Cut(vertex)
	if run.needs == nil {
		run.needs = map[address.Config]address.Provider{}
	}
	if run.needs[addr.Config()] == "" {
		s.budget.spend(entryCost + len(r.head))
	}
	if _, quoted, isSource := strings.Cut(needed, "provider["); isSource {
		source, _, _ := text.CutQuoted(quoted)
		run.needs[addr.Config()] = address.Provider(source)
	} else if _, local, isName := strings.Cut(needed, "provider."); isName {
		name, _, _ := strings.Cut(local, ".")
		run.needs[addr.Config()] = address.Provider(legacyNamespace + name)
	}
	run.instances.serves(addr.Config(), strings.TrimPrefix(needed, "exactly "))
	run.actionNode(addr, suffix)
	run.applyNode(addr, strings.Trim(suffix, "()"), node)
}

// actionNode notes a vertex such as `action.a.b triggered by c.d (apply - after)`, which only a planned invocation
// gets.
func (r *Run) actionNode(action address.Instance, suffix string) {
	rest, triggered := strings.CutPrefix(suffix, "triggered by ")
	trigger, walk := address.Cut(rest)
	if !triggered || !strings.HasPrefix(walk, "(apply") ||
		slices.Contains(r.invokes[trigger.Config()], action.Config()) {
		return
	}
	if r.invokes == nil {
		r.invokes = map[address.Config][]address.Config{}
	}
	r.budget.spend(entryCost + len(action) + len(trigger))
	r.invokes[trigger.Config()] = append(r.invokes[trigger.Config()], action.Config())
}

// applyNode notes what the apply graph does to an object. It is all that a DEBUG log has of the actions.
func (r *Run) applyNode(addr address.Instance, suffix, node string) {
	deposed, destroysDeposed := strings.CutPrefix(suffix, "destroy deposed ")
	switch key, isDeposed := strings.CutPrefix(suffix, "deposed "); {
	case isDeposed:
		r.object(addr, key)
	case destroysDeposed && r.byKey[evidence.Key{Address: addr, Deposed: deposed}] != nil:
		r.object(addr, deposed).inApplyGraph = evidence.Delete
	case destroysDeposed:
		// The plan graph had no such object: the key is made up for create_before_destroy.
		object := r.object(addr, "")
		object.inApplyGraph, object.CreateFirst = evidence.Replace, true
	case strings.HasPrefix(suffix, "forget deposed "):
		r.object(addr, strings.TrimPrefix(suffix, "forget deposed ")).inApplyGraph = evidence.Forget
	case suffix == "forget":
		r.object(addr, "").inApplyGraph = evidence.Forget
	case strings.HasSuffix(node, ".NodeDestroyResourceInstance"):
		r.object(addr, "").addToApplyGraph(evidence.Delete)
	case strings.HasSuffix(node, ".NodeApplyableResourceInstance"):
		r.object(addr, "").addToApplyGraph(evidence.Update)
	}
}

func (o *Object) addToApplyGraph(action evidence.Action) {
	if o.inApplyGraph != evidence.Undecided && o.inApplyGraph != action {
		action = evidence.Replace
	}
	o.inApplyGraph = action
}

func (s *stream) references(r record) {
	run := s.current()
	if run.References == nil {
		run.References = map[address.Config][]address.Config{}
	}
	if run.phase > planning || bytes.HasSuffix(r.head, []byte("[]")) {
		return
	}
	if vertex, rest, ok := text.CutQuoted(r.rest()); ok {
		from, _ := address.Cut(vertex)
		run.link(from.Config(), strings.TrimPrefix(rest, " references: "))
	}
}

func (s *stream) dataDependencies(r record) {
	from, list, found := strings.Cut(r.rest(), " depends on ")
	if found && address.Config(from).IsData() && s.current().References != nil {
		s.run.link(address.Instance(from).Config(), list)
	}
}

// link adds the edges of a list such as [a.b (expand) local.c (expand, input)], or of one bare target.
func (r *Run) link(from address.Config, list string) {
	if strings.HasPrefix(list, "[") {
		list = strings.TrimSuffix(list[1:], "]")
	}
	for list != "" {
		var item address.Instance
		item, list = address.Cut(list)
		if strings.HasPrefix(list, "(") {
			_, list, _ = strings.Cut(list, ")")
			list = strings.TrimPrefix(list, " ")
		}
		if to := item.Config(); to != from {
			r.budget.spend(edgeCost + len(to))
			r.References[from] = append(r.References[from], to)
		}
	}
}
