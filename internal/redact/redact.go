// Package redact decides what a report may print. It is applied once, before any renderer sees a value.
//
// A secret is never printed. Any other string may be a secret that nothing marks, so it is hidden
// unless the user asks for values or the string is the very normalisation that the report is about.
package redact

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Placeholder stands for a secret within an address, a key or a message.
const Placeholder = "(sensitive)"

// Policy knows the secrets of some runs.
type Policy struct {
	// ShowUnmarked shows the ordinary strings of each resource whose marks are known, as Terraform's own plan does.
	ShowUnmarked bool

	secrets secrets
	// variables are all -var values, which no message may repeat.
	variables  secrets
	showValues bool
	// providers are the names by which an error may call one.
	providers map[string]bool
	// printed maps each name that holds a secret to what stands for it, and countByRedacted counts those that would
	// read the same.
	printed         map[string]string
	countByRedacted map[string]int
	// searched are the long strings whose secrets have been gathered, and learned the secrets whose parts have.
	searched, learned map[string]bool

	isSecretKey, isSecretAttribute, longTextHoldsSecret func(string) bool
}

// New gathers the secrets of the runs and of their history.
func New(runs []*evidence.Run, showValues bool) *Policy {
	p := &Policy{
		secrets: newSecrets(), variables: newSecrets(), showValues: showValues,
		providers: map[string]bool{}, printed: map[string]string{}, countByRedacted: map[string]int{},
		searched: map[string]bool{}, learned: map[string]bool{},
		isSecretKey: memoised(isSecretKey), isSecretAttribute: memoised(isSecretAttribute),
	}
	p.longTextHoldsSecret = memoised(func(text string) bool { return p.searchForSecret(value.Str(text)) })
	for _, run := range runs {
		for _, each := range append(slices.Clone(run.Earlier), run) {
			p.gather(each)
		}
	}
	for _, run := range runs {
		p.gatherRotated(run)
	}
	// Numbering the addresses here gives each the same number in every command.
	for _, run := range runs {
		for _, resource := range run.Resources {
			p.Address(resource.Address)
		}
	}
	return p
}

// ShowsValues reports whether the user asked for every string that is not known to be secret.
func (p *Policy) ShowsValues() bool { return p.showValues }

// Knowing returns a policy with only these secrets, for a message that is printed before any run is parsed.
func Knowing(secrets []string, providers ...address.Provider) *Policy {
	run := &evidence.Run{Secrets: secrets}
	for _, provider := range providers {
		run.Provider(provider)
	}
	return New([]*evidence.Run{run}, false)
}

func (p *Policy) gather(run *evidence.Run) {
	for _, secret := range run.Secrets {
		p.learn(value.Str(secret))
	}
	for name, assigned := range run.Variables {
		p.variables.add(assigned)
		if p.isSecretKey(name) {
			p.learn(value.Str(assigned))
		}
	}
	for provider := range run.Providers {
		p.providers[string(provider)] = true
		p.providers[provider.Short()] = true
	}
	unmarked := Scope{Policy: p, inDocument: true}
	for _, settings := range run.ProviderSettings {
		for _, setting := range settings {
			unmarked.gatherFrom(nil, setting)
		}
	}
	resources := slices.Clip(run.Resources)
	for i := range run.StateChanges {
		resources = append(resources, &run.StateChanges[i].Resource)
	}
	for _, rejection := range run.Rejections {
		resources = append(resources, rejection.WithValues())
	}
	for _, resource := range resources {
		p.learnPasswords(string(resource.Address))
		// A value that only may be write-only is redacted where it stands, and not in every address that shares it.
		scope := p.scope(resource, surelyWriteOnly)
		for _, note := range slices.Concat(resource.RefreshNotes, resource.ApplyNotes) {
			scope.gatherFrom(note.Path, note.Was)
			scope.gatherFrom(note.Path, note.Now)
		}
		if resource.Detail == nil {
			continue
		}
		for _, states := range everyCall(resource.Detail) {
			// Most refreshes change nothing.
			if value.Equal(states.Upgraded, states.Prior) {
				states.Upgraded = value.Value{}
			}
			for _, state := range states.Stages() {
				scope.gatherFrom(nil, *state)
			}
		}
	}
}

// gatherRotated learns the value that a secret replaces, or is replaced by.
// Once a variable has a new value, nothing marks its old one.
func (p *Policy) gatherRotated(run *evidence.Run) {
	for _, resource := range run.Resources {
		if resource.Detail == nil || !resource.Action.Compares() {
			continue
		}
		value.EachDifference(resource.Detail.Prior, resource.Detail.Planned, func(d value.Difference) {
			bothLongEnough := len(d.Before.Text) >= minSecretLen && len(d.After.Text) >= minSecretLen
			if bothLongEnough && (p.secrets.within(d.Before.Text) || p.secrets.within(d.After.Text)) {
				p.learn(d.Before)
				p.learn(d.After)
			}
		})
	}
}

// gatherFrom learns the secrets within the value that lies at path.
func (s Scope) gatherFrom(path value.Path, v value.Value) {
	switch {
	case v.Kind < value.Number:
		// Null, unknown and booleans hold no secret.
	case s.isSecretAt(path):
		s.learn(v)
	case v.Kind == value.String && s.searched[v.Text]:
		// Each stage of a resource repeats its long strings.
	case v.Kind == value.String || v.Kind == value.Document:
		if len(v.Text) >= longText {
			s.searched[v.Text] = true
		}
		s.learnPasswords(v.Text)
		if content, isJSON := v.Content(); isJSON {
			Scope{Policy: s.Policy, inDocument: true}.gatherFrom(nil, content)
		}
	default:
		stepTo := v.Steps(path)
		at := path.Child(value.Step{})
		for i := range v.Items() {
			switch item := &v.Items()[i]; {
			case item.Kind < value.Number:
				// Most attributes are null.
			case s.holdsNamedSecret(v, i):
				s.learn(*item)
			default:
				at[len(path)] = stepTo(i)
				s.gatherFrom(at, *item)
			}
		}
	}
}

// minSecretLen is the length from which a part of a secret, such as a string in a sensitive JSON document, is a secret
// itself.
const minSecretLen = 8

func (p *Policy) learn(secret value.Value) {
	isText := secret.Kind == value.String && secret.Text != "true" && secret.Text != "false"
	isLongNumber := secret.Kind == value.Number && len(secret.Text) >= shortPrefix
	if isText && p.learned[secret.Text] {
		return
	}
	if isText || isLongNumber {
		p.learned[secret.Text] = true
		p.learnPasswords(secret.Text)
		p.secrets.add(secret.Text)
	}
	if content, isJSON := secret.Content(); isJSON && secret.Kind == value.String {
		for _, part := range content.Scalars() {
			if len(part) >= minSecretLen {
				p.secrets.add(part)
			}
		}
	}
	for _, item := range secret.Items() {
		p.learn(item)
	}
}

// holdsNamedSecret reports whether an item is the value of a pair such as {name = "DB_PASSWORD", value = "…"}.
func (p *Policy) holdsNamedSecret(pair value.Value, item int) bool {
	if pair.Kind != value.Map || !strings.EqualFold(pair.Keys()[item], "value") {
		return false
	}
	saysSecret := func(key string) bool { return p.isSecretKey(pair.Field(key).Text) }
	return slices.ContainsFunc([]string{"name", "Name", "key", "Key"}, saysSecret)
}

// learnPasswords learns those in a text's URLs, which may stand alone elsewhere.
func (p *Policy) learnPasswords(text string) {
	for _, at := range passwords(text) {
		password := text[at.start:at.end]
		if len(password) < minSecretLen {
			continue
		}
		p.secrets.add(password)
		if decoded, err := url.PathUnescape(password); err == nil {
			p.secrets.add(decoded)
		}
	}
}
