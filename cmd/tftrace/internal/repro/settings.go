package repro

import (
	"net"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/value"
)

// This file makes up a provider block that works with no account. It sees the block's schema, and never the user's
// settings.

// dummy is the value of a setting that only has to be there.
const dummy = "dummy"

var (
	// addressName is a setting that says where the API is.
	addressName = regexp.MustCompile(`^(?:(?:api|base|server)_)?(?:address|endpoint|url|uri|host|hostname|server)$`)
	// credentialName is a setting that a provider may refuse to start without.
	credentialName = regexp.MustCompile(`^(?:(?:api|access|auth)_)?(?:token|key|user|username|password)$`)
	// skipName is a setting that leaves out a request. Those about TLS are left alone.
	skipName = regexp.MustCompile(`^skip_`)
	tlsName  = regexp.MustCompile(`tls|ssl|cert|verify`)
)

// settingsFor returns the provider blocks to try, the plainest first. closed is the host and port that they point at.
func settingsFor(provider address.Provider, typeName string, schema *value.Schema, closed string) []value.Value {
	if known := knownSettings(provider, typeName, closed); known != nil {
		return []value.Value{allowedBy(schema, value.MapOf(known))}
	}
	if schema == nil {
		return []value.Value{value.MapOf(nil)}
	}
	withoutCredentials := generalSettings(schema, closed, false)
	return slices.CompactFunc([]value.Value{withoutCredentials, generalSettings(schema, closed, true)}, value.Equal)
}

// knownSettings are for the providers that the general rules do not serve.
func knownSettings(provider address.Provider, typeName, closed string) map[string]value.Value {
	url, yes, one := value.Str("http://"+closed), value.Boolean(true), value.Value{Kind: value.Number, Text: "1"}
	switch provider.Short() {
	case "hashicorp/aws":
		// The proxy catches each service whose endpoint is not named here.
		endpoints := map[string]value.Value{"iam": url, "sts": url, "ec2": url}
		for word := range strings.SplitSeq(typeName, "_") {
			if slices.Contains([]string{"s3", "rds", "ecs", "dynamodb", "lambda", "sqs", "sns", "kms"}, word) {
				endpoints[word] = url
			}
		}
		return map[string]value.Value{
			"region": value.Str("us-east-1"), "access_key": value.Str(dummy), "secret_key": value.Str(dummy),
			"skip_credentials_validation": yes, "skip_metadata_api_check": yes, "skip_region_validation": yes,
			"skip_requesting_account_id": yes, "max_retries": one, "http_proxy": url, "https_proxy": url,
			"endpoints": value.ListOf(value.MapOf(endpoints)),
		}
	case "hashicorp/vault":
		return map[string]value.Value{
			"address": url, "token": value.Str(dummy), "skip_child_token": yes, "skip_get_vault_version": yes,
			"max_retries": {Kind: value.Number, Text: "0"},
		}
	case "hashicorp/kubernetes":
		return map[string]value.Value{"host": url}
	}
	return nil
}

// allowedBy leaves out the settings that a version of the provider does not have.
func allowedBy(schema *value.Schema, settings value.Value) value.Value {
	if schema == nil {
		return settings
	}
	members := value.Members(schema)
	for _, name := range settings.Keys() {
		m, exists := members[name]
		setting := value.Of(value.Missing)
		if exists {
			setting = m.MapObjects(settings.Field(name), func(inner value.Value) value.Value {
				return allowedBy(m.Nested, inner)
			})
		}
		// SDKv2 keeps a boolean that may be unset in a string.
		if setting.Scalar() && m.Attribute != nil && m.Attribute.AttributeType == cty.String {
			setting = value.Str(setting.Text)
		}
		settings = settings.SetField(name, setting)
	}
	return settings
}

func generalSettings(schema *value.Schema, closed string, withCredentials bool) value.Value {
	host, port, _ := net.SplitHostPort(closed)
	where := value.Str("http://" + closed)
	if schema.Attributes["port"] != nil {
		where = value.Str(host)
	} else if schema.Attributes["scheme"] != nil {
		where = value.Str(closed)
	}
	settings := map[string]value.Value{}
	for name, m := range value.Members(schema) {
		if m.Nested != nil {
			if m.Required() {
				settings[name] = oneObject(m, generalSettings(m.Nested, closed, withCredentials))
			}
			continue
		}
		if m.ReadOnly() || (m.Attribute.Deprecated && !m.Required()) {
			continue
		}
		isString := m.Attribute.AttributeType == cty.String
		switch {
		case isString && addressName.MatchString(name):
			settings[name] = where
		case isString && name == "port":
			settings[name] = value.Str(port)
		case name == "port":
			settings[name] = value.Value{Kind: value.Number, Text: port}
		case m.Attribute.AttributeType == cty.Bool && skipName.MatchString(name) && !tlsName.MatchString(name):
			settings[name] = value.Boolean(true)
		case isString && m.Required() && requiredAddressName.MatchString(name):
			settings[name] = where
		case m.Required(), isString && withCredentials && credentialName.MatchString(name):
			settings[name] = minimalValue(m.Attribute.AttributeType)
		}
	}
	return value.MapOf(settings)
}

// requiredAddressName is wider than addressName, since a required setting needs some value anyway.
var requiredAddressName = regexp.MustCompile(`(?:address|endpoint|url|uri|host)$`)

func oneObject(m value.Member, object value.Value) value.Value {
	switch {
	case m.Single():
		return object
	case m.Nesting == tfjson.SchemaNestingModeMap:
		return value.MapOf(map[string]value.Value{dummy: object})
	default:
		return value.ListOf(object)
	}
}

// minimalValue is the least that a type allows.
func minimalValue(t cty.Type) value.Value {
	switch {
	case t == cty.Bool:
		return value.Boolean(false)
	case t == cty.Number:
		return value.Value{Kind: value.Number, Text: "1"}
	case t.IsListType() || t.IsSetType():
		return value.ListOf()
	case t.IsMapType():
		return value.MapOf(nil)
	case t.IsObjectType():
		entries := map[string]value.Value{}
		for name, inner := range t.AttributeTypes() {
			entries[name] = minimalValue(inner)
		}
		return value.MapOf(entries)
	default:
		return value.Str(dummy)
	}
}

// withDefaultTags adds the test case's default tags to a provider block.
func withDefaultTags(settings, tags value.Value) value.Value {
	if len(tags.Items()) == 0 {
		return settings
	}
	return settings.SetField("default_tags", value.ListOf(value.MapOf(map[string]value.Value{"tags": tags})))
}
