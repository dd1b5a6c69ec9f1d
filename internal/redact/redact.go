// Package redact decides what a report may print. It is applied once, before any renderer sees a value.
//
// A secret is never printed. Any other string may be a secret that nothing marks, so it is hidden
// unless the user asks for values or the string is the very respelling that the report is about.
package redact

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Withheld stands for a secret within an address, a key or a message.
const Withheld = "(sensitive)"

// Policy knows the secrets of some runs.
type Policy struct {
	secrets secrets
	// variables are all -var values, which no message may repeat.
	variables  secrets
	names      map[string]bool
	showValues bool
}

// New gathers the secrets of the runs and of their history.
func New(runs []*evidence.Run, showValues bool) *Policy {
	p := &Policy{secrets: newSecrets(), variables: newSecrets(), names: map[string]bool{}, showValues: showValues}
	for _, run := range runs {
		for _, each := range append(slices.Clone(run.Earlier), run) {
			p.gather(each)
		}
	}
	for _, run := range runs {
		p.gatherRotated(run)
	}
	return p
}

func (p *Policy) gather(run *evidence.Run) {
	for _, secret := range run.Secrets {
		p.learn(value.Str(secret))
	}
	for name, assigned := range run.Variables {
		if p.variables.add(assigned); p.isSecretName(name) {
			p.learn(value.Str(assigned))
		}
	}
	unmarked := Scope{Policy: p}
	for _, settings := range run.Settings {
		for _, setting := range settings {
			unmarked.gatherFrom(nil, setting)
		}
	}
	for _, resource := range run.Resources {
		scope := p.Scope(resource)
		for _, note := range slices.Concat(resource.RefreshNotes, resource.ApplyNotes) {
			scope.gatherFrom(note.Path, note.Was)
			scope.gatherFrom(note.Path, note.Now)
		}
		if resource.Detail == nil {
			continue
		}
		for _, candidate := range append(slices.Clip(resource.Detail.Candidates), evidence.Candidate{States: resource.Detail.States}) {
			for _, state := range candidate.Stages() {
				scope.gatherFrom(nil, *state)
			}
		}
	}
}

// gatherRotated learns the value that a secret replaces, or is replaced by. Once a variable has a new value, nothing marks its old one.
func (p *Policy) gatherRotated(run *evidence.Run) {
	for _, resource := range run.Resources {
		if resource.Detail == nil || !resource.Action.Compares() {
			continue
		}
		for _, d := range value.Diff(resource.Detail.Prior, resource.Detail.Planned) {
			if len(d.Before.Text) >= telling && len(d.After.Text) >= telling && (p.secrets.within(d.Before.Text) || p.secrets.within(d.After.Text)) {
				p.learn(d.Before)
				p.learn(d.After)
			}
		}
	}
}

// gatherFrom learns the secrets within the value that lies at path.
func (s Scope) gatherFrom(path value.Path, v value.Value) {
	switch {
	case v.Kind < value.Number:
	case s.isSecretAt(path):
		s.learn(v)
	case v.Kind == value.String || v.Kind == value.Document:
		if content, isJSON := v.Content(); isJSON {
			Scope{Policy: s.Policy}.gatherFrom(nil, content)
		}
	default:
		stepTo := v.Steps(path)
		for i, item := range v.Items {
			if s.holdsNamedSecret(v, i) {
				s.learn(item)
			} else {
				s.gatherFrom(append(path[:len(path):len(path)], stepTo(i)), item)
			}
		}
	}
}

// telling is the length from which a part of a secret is taken for a secret itself.
const telling = 8

func (p *Policy) learn(secret value.Value) {
	if secret.Kind == value.String && secret.Text != "true" && secret.Text != "false" || secret.Kind == value.Number && len(secret.Text) >= shortNeedle {
		p.secrets.add(secret.Text)
	}
	if content, isJSON := secret.Content(); isJSON && secret.Kind == value.String {
		for _, part := range content.Scalars() {
			if len(part) >= telling {
				p.secrets.add(part)
			}
		}
	}
	for _, item := range secret.Items {
		p.learn(item)
	}
}

// holdsNamedSecret reports whether an item is the value of a pair such as {name = "DB_PASSWORD", value = "…"}.
func (p *Policy) holdsNamedSecret(pair value.Value, item int) bool {
	return pair.Kind == value.Map && strings.EqualFold(pair.Keys[item], "value") &&
		slices.ContainsFunc([]string{"name", "Name", "key", "Key"}, func(key string) bool { return p.isSecretName(pair.Field(key).Text) })
}

// Message withholds the secrets in a text that Terraform wrote.
func (p *Policy) Message(text string) string {
	return writtenSecret.ReplaceAllString(p.variables.replace(p.secrets.replace(text, 0), telling), Withheld)
}

// Address withholds the secrets in an address's keys. A short one is left: it is likelier a word that both happen to be.
func (p *Policy) Address(addr address.Instance) address.Instance {
	return addr.MapKeys(func(key string) string { return p.secrets.replace(key, telling) })
}

// key withholds a map key that holds a secret. The same word as a short secret is left, as in Address.
func (p *Policy) key(name string) string {
	if at, _ := p.secrets.find(name, telling); at >= 0 || hasWrittenSecret(name) || len(name) >= telling && p.secrets.exact[name] {
		return Withheld
	}
	return name
}
