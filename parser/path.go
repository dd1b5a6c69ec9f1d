package parser

import "github.com/tftrace/tftrace/internal/value"

// Path leads from a state to a value within it.
type Path []Step

// Step is one level of a Path. With only a Name, it is an attribute.
type Step struct {
	// Kind says whether the step goes by Name or by Index, and how it is written.
	Kind StepKind
	// Name is an attribute's name or a map's key.
	Name string
	// Index is a position in a list, from 0.
	Index int
}

// StepKind says how a Step is taken and written.
type StepKind uint8

// The kinds of step. An attribute and a key of the same name lead to the same value.
const (
	StepAttribute StepKind = iota // .name
	StepKey                       // ["name"]
	StepIndex                     // [0]
	// [*]: the true position is not known, and Index counts the elements that the evidence shows
	StepSomeIndex
)

// String writes the path in Terraform's syntax: ingress[0].tags["Name"].
func (p Path) String() string {
	path := make(value.Path, len(p))
	for i, step := range p {
		path[i] = step.internal()
	}
	return path.String()
}

var stepKinds = map[StepKind]value.StepKind{
	StepAttribute: value.Attribute,
	StepKey:       value.Key,
	StepIndex:     value.Index,
	StepSomeIndex: value.SomeIndex,
}

func (s Step) internal() value.Step {
	return value.Step{Kind: stepKinds[s.Kind], Name: s.Name, Index: s.Index}
}
