package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// An attributeSpec is an attribute that can hold generated values.
type attributeSpec struct {
	resourceType, attribute string
	shapes                  []shape
	// lookAlikes is set where the provider normalises one kind of value. Elsewhere any set will do.
	lookAlikes lookAlikes
	isBlock    bool
	// required holds the other arguments that the resource needs.
	required string
}

var (
	texts      = []shape{text, text, jsonList, jsonNested}
	stringMaps = []shape{mapValues, mapValues, mapKeys}
)

var attributeSpecs = []attributeSpec{
	// These behave well, so each difference is someone's change.
	{resourceType: "quirk_thing", attribute: "value", shapes: texts},
	{resourceType: "quirk_thing", attribute: "zone", shapes: texts},
	{resourceType: "quirk_thing", attribute: "items", shapes: []shape{list}},
	{resourceType: "quirk_thing", attribute: "members", shapes: []shape{set}},
	{resourceType: "quirk_thing", attribute: "tags", shapes: stringMaps},
	{resourceType: "quirk_thing", attribute: "rule", shapes: []shape{rules}, isBlock: true},
	{resourceType: "quirk_thing", attribute: "mount", shapes: []shape{mounts}, isBlock: true},
	{resourceType: "quirk6_thing", attribute: "value", shapes: texts},
	{resourceType: "quirk6_thing", attribute: "secret", shapes: texts},
	{resourceType: "quirk6_thing", attribute: "size", shapes: []shape{number}},
	{resourceType: "quirk6_thing", attribute: "enabled", shapes: []shape{boolean}},
	{resourceType: "quirk6_thing", attribute: "items", shapes: []shape{list}},
	{resourceType: "quirk6_thing", attribute: "members", shapes: []shape{set}},
	{resourceType: "quirk6_thing", attribute: "tags", shapes: stringMaps},
	{resourceType: "quirk6_thing", attribute: "rule", shapes: []shape{rules}, isBlock: true},
	{resourceType: "quirk6_thing", attribute: "mounts", shapes: []shape{mounts}},
	{resourceType: "terraform_data", attribute: "input", shapes: []shape{untyped, text, mapWithNulls, jsonNested}},
	{resourceType: "terraform_data", attribute: "triggers_replace", shapes: []shape{untyped, list}},

	// These normalise what they are sent, or confuse null with empty, so a change hides among real noise.
	{resourceType: "quirk_setting", attribute: "policy", shapes: texts, lookAlikes: documents},
	{resourceType: "quirk_setting", attribute: "container", shapes: []shape{text}, lookAlikes: documents},
	{resourceType: "quirk_setting", attribute: "actions", shapes: []shape{jsonList}, lookAlikes: letters},
	{resourceType: "quirk_setting", attribute: "servers", shapes: []shape{list}, lookAlikes: hostnames},
	{resourceType: "quirk_setting", attribute: "manifest", shapes: []shape{text}, lookAlikes: manifests},
	{resourceType: "quirk_setting", attribute: "protocol", shapes: []shape{text}, lookAlikes: cases},
	{resourceType: "quirk_setting", attribute: "script", shapes: []shape{text}, lookAlikes: whitespace},
	{resourceType: "quirk_setting", attribute: "threshold", shapes: []shape{text}, lookAlikes: numbers},
	{resourceType: "quirk_setting", attribute: "ttl", shapes: []shape{text}, lookAlikes: durations},
	{resourceType: "quirk_setting", attribute: "expires_at", shapes: []shape{text}, lookAlikes: instants},
	{resourceType: "quirk_lazy_setting", attribute: "memory", shapes: []shape{text}, lookAlikes: sizes},
	{resourceType: "quirk6_profile", attribute: "description", shapes: []shape{text}, lookAlikes: blanks},
	{resourceType: "quirk6_profile", attribute: "aliases", shapes: []shape{list}, lookAlikes: blanks},
	{resourceType: "quirk6_profile", attribute: "labels", shapes: stringMaps, lookAlikes: blanks},

	// These have noise, or a state upgrader, that comes with the providers' upgrade.
	{resourceType: "quirk_certificate", attribute: "algorithm", shapes: []shape{text}, lookAlikes: cases},
	{resourceType: "quirk_queue", attribute: "retention", shapes: []shape{number}},
	{resourceType: "quirk_database", attribute: "size", shapes: []shape{number}},
	{resourceType: "quirk6_password", attribute: "symbols", shapes: []shape{text}, lookAlikes: blanks},
	{resourceType: "quirk6_credential", attribute: "fingerprint", shapes: texts},
	{resourceType: "random_shuffle", attribute: "input", shapes: []shape{requiredList}},
	{resourceType: "random_shuffle", attribute: "input", shapes: []shape{requiredList}, lookAlikes: letters},
	{resourceType: "random_pet", attribute: "keepers", shapes: []shape{mapWithNulls, mapKeys}},
	{resourceType: "random_string", attribute: "length", shapes: []shape{length}},
	{resourceType: "random_string", attribute: "keepers", shapes: []shape{mapWithNulls}, required: "length = 12"},
	{resourceType: "random_string", attribute: "override_special", shapes: []shape{text}, required: "length = 12"},
}

// remoteKind is the API's directory for objects of this type, or "" if they live in the state alone.
func (p attributeSpec) remoteKind() string {
	provider, kind, _ := strings.Cut(p.resourceType, "_")
	switch provider {
	case "quirk":
		return kind
	case "quirk6":
		return kind + "6"
	}
	return ""
}

// A testResource is a resource with one generated value.
type testResource struct {
	attributeSpec
	name    string
	shape   shape
	applied words
	// followedDrift is set if, between the apply and the earlier plan, the object and then its configuration were both
	// given this value. That plan is clean, though the state holds another.
	followedDrift literal
}

func newTestResource(rng *rand.Rand, number int, at attributeSpec) testResource {
	if at.lookAlikes == nil {
		at.lookAlikes = pick(rng, lookAlikeSets)
	}
	s := testResource{
		attributeSpec: at, name: fmt.Sprintf("s%d", number),
		shape: pick(rng, at.shapes), applied: at.lookAlikes.draw(rng),
	}
	if at.remoteKind() != "" && rng.IntN(8) == 0 {
		s.followedDrift = s.variant(rng)
	}
	return s
}

func (s testResource) address() string { return s.resourceType + "." + s.name }

func (s testResource) appliedValue() literal { return s.shape(s.applied) }

// variant returns a value that is close to the applied one, but never equal to it.
func (s testResource) variant(rng *rand.Rand) literal {
	for {
		if value := s.shape(s.lookAlikes.vary(rng, s.applied)); !sameValue(value, s.appliedValue()) {
			return value
		}
	}
}
