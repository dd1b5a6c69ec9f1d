package redact

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// marks is the tree of a resource's sensitive paths, which answers in time that does not grow with their number.
type marks struct {
	marked bool
	named  map[string]*marks
	// A set's elements stand in another order in each source, so a mark on one element holds for every position.
	elements *marks
}

func (m *marks) below(step value.Step) *marks {
	if step.Named() {
		return m.named[step.Name]
	}
	return m.elements
}

func (m *marks) add(path value.Path) {
	for _, step := range path {
		switch {
		case m.below(step) != nil:
		case !step.Named():
			m.elements = &marks{}
		case m.named == nil:
			m.named = map[string]*marks{step.Name: {}}
		default:
			m.named[step.Name] = &marks{}
		}
		m = m.below(step)
	}
	m.marked = true
}

// depth returns the length of the shortest mark that covers a path, or -1.
func (m *marks) depth(path value.Path) int {
	for i := 0; m != nil; i++ {
		if m.marked {
			return i
		}
		if i == len(path) {
			break
		}
		m = m.below(path[i])
	}
	return -1
}

// over is like depth, but adds the marks that Terraform loses where a provider copies one map into another, as from
// tags into tags_all.
func (m *marks) over(path value.Path) int {
	if depth := m.depth(path); depth >= 0 || m == nil || len(path) < 2 || !path[1].Named() {
		return depth
	}
	top := path.Top()
	for i := range len(top) {
		if top[i] != '_' {
			continue
		}
		for _, original := range [...]string{top[:i], top[i+1:]} {
			if depth := m.named[original].depth(path[1:]); depth >= 0 {
				return depth + 1
			}
		}
	}
	return -1
}

// addWriteOnly marks the write-only attributes, which are also the only ones that an ephemeral value can reach.
// A dump file has no schema to name them, but they alone are set in the configuration and null before and after.
func (m *marks) addWriteOnly(states evidence.States, isWriteOnly writeOnlyRule) {
	var suspects []value.Path
	var visit func(path value.Path, config, prior, planned value.Value)
	visit = func(path value.Path, config, prior, planned value.Value) {
		if config.Kind < value.Number || config.Zero() {
			return
		}
		if len(path) > 0 && isWriteOnly(path[len(path)-1], prior, planned) {
			suspects = append(suspects, slices.Clone(path))
			return
		}
		stepTo := config.Steps(path)
		for i, item := range config.Items() {
			step := value.Path{stepTo(i)}
			visit(append(path, step...), item, prior.At(step), planned.At(step))
		}
	}
	visit(nil, states.Config, states.Prior, states.Planned)
	if len(suspects) == 0 {
		return
	}
	// A write-only attribute is null in every block of a list, so one that is planned in any of them is a set's, out of
	// order.
	planned := &marks{}
	states.Planned.Walk(func(path value.Path, v value.Value) bool {
		if v.Scalar() && !v.Zero() {
			planned.add(path)
		}
		return true
	})
	for _, path := range suspects {
		if planned.depth(path) < 0 {
			m.add(path)
		}
	}
}

// writeOnlyRule classifies an attribute that is set in the configuration.
type writeOnlyRule func(step value.Step, prior, planned value.Value) bool

func surelyWriteOnly(step value.Step, prior, planned value.Value) bool {
	staysNull := planned.Kind == value.Null && prior.Kind <= value.Null
	return step.Named() && (staysNull || strings.HasSuffix(step.Name, "_wo"))
}

// possiblyWriteOnly also holds where the answer is lost, which alone could show that the value is an ordinary one.
func possiblyWriteOnly(step value.Step, prior, planned value.Value) bool {
	unanswered := step.Named() && !planned.Present() && prior.Kind == value.Null
	return unanswered || surelyWriteOnly(step, prior, planned)
}
