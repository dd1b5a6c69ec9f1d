package redact

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Scope is the policy for one resource's values.
type Scope struct {
	*Policy
	// marks are by top-level attribute.
	marks      map[string][]value.Path
	marksKnown bool
	// inDocument is set within a JSON string, where a number is as much a part of the string as a word is.
	inDocument bool
}

var (
	sensitive = value.Value{Kind: value.Masked, Text: document.Sensitive}
	hidden    = value.Value{Kind: value.Masked, Text: document.Hidden}
)

// Scope returns the policy for a resource.
func (p *Policy) Scope(resource *evidence.Resource) Scope {
	s := Scope{Policy: p, marks: map[string][]value.Path{}}
	var marks []value.Path
	if resource.Detail != nil {
		marks, s.marksKnown = resource.Detail.Marks(), resource.Detail.MarksKnown
	}
	for _, note := range slices.Concat(resource.RefreshNotes, resource.ApplyNotes) {
		if note.Sensitive {
			marks = append(marks, note.Path)
		}
	}
	for _, mark := range marks {
		// A set's elements stand in another order in each source, so a mark holds for every position.
		mark = slices.Clone(mark)
		for i := range mark {
			if !mark[i].Named() {
				mark[i] = value.Step{Kind: value.SomeIndex}
			}
		}
		if !slices.ContainsFunc(s.marks[mark.Top()], mark.Same) {
			s.marks[mark.Top()] = append(s.marks[mark.Top()], mark)
		}
	}
	return s
}

// markOver returns the length of the mark that covers a path, or -1.
func (s Scope) markOver(path value.Path) int {
	for _, mark := range slices.Concat(s.marks[""], s.marks[path.Top()]) {
		if path.Within(mark) {
			return len(mark)
		}
	}
	// Terraform loses the marks where a provider copies one map into another, as from tags into tags_all.
	for name, marks := range s.marks {
		if len(path) < 2 || !path[1].Named() || !strings.HasPrefix(path.Top(), name+"_") && !strings.HasSuffix(path.Top(), "_"+name) {
			continue
		}
		for _, mark := range marks {
			if path[1:].Within(mark[1:]) {
				return len(mark)
			}
		}
	}
	return -1
}

func (s Scope) isSecretAt(path value.Path) bool {
	return s.markOver(path) >= 0 || slices.ContainsFunc(path, func(step value.Step) bool { return step.Named() && s.isSecretName(step.Name) })
}

// Path returns a path as it may be printed. One that leads into a marked value ends there, since its keys are secret too.
func (s Scope) Path(path value.Path) value.Path {
	if length := s.markOver(path); length > 0 {
		path = path[:length]
	}
	path = slices.Clone(path)
	for i := range path {
		if path[i].Named() && (i > 0 || s.inDocument) {
			path[i].Name = s.key(path[i].Name)
		}
	}
	return path
}

// Value returns the value at a path with each secret and each hidden string masked.
func (s Scope) Value(path value.Path, v value.Value) value.Value {
	return s.mask(path, v, s.showValues)
}

func (s Scope) mask(path value.Path, v value.Value, show bool) value.Value {
	switch {
	case v.Kind < value.Masked:
		return v
	case v.Kind == value.Masked || s.markOver(path) >= 0:
		return sensitive
	case v.Empty() || v.Kind == value.Bool:
		return v
	case v.Kind == value.List || v.Kind == value.Map:
		return s.maskItems(path, v, show)
	case s.isSecretAt(path) || s.holdsSecret(v):
		return sensitive
	case show || v.Kind == value.Number && (!s.inDocument || s.marksKnown):
		return v
	default:
		return hidden
	}
}

func (s Scope) maskItems(path value.Path, v value.Value, show bool) value.Value {
	stepTo, items := v.Steps(path), make([]value.Value, len(v.Items))
	for i, item := range v.Items {
		if v.Kind == value.Map && len(path) > 0 && s.key(v.Keys[i]) != v.Keys[i] {
			return sensitive
		}
		at := path.Child(stepTo(i))
		if mark := s.markOver(at); mark >= 0 && mark <= len(path) {
			return sensitive
		}
		items[i] = s.mask(at, item, show)
	}
	v.Items = items
	return v
}

func (s Scope) holdsSecret(v value.Value) bool {
	if v.Kind == value.Number {
		return len(v.Text) >= shortNeedle && s.secrets.exact[v.Text]
	}
	// Escapes within JSON would keep a secret from being found in the text.
	if content, isJSON := v.Content(); isJSON && s.Document().mask(value.Attr("document"), content, true).Contains(value.Masked) {
		return true
	}
	return s.secrets.within(v.Text)
}

// Document returns the policy for the paths and values within one of the resource's JSON strings.
func (s Scope) Document() Scope {
	return Scope{Policy: s.Policy, marksKnown: s.marksKnown, inDocument: true}
}

// IsSecret reports whether the value at a path may never be printed.
func (s Scope) IsSecret(path value.Path, v value.Value) bool {
	return s.mask(path, v, true).Kind == value.Masked
}
