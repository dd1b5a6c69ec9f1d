package address

import (
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// Provider is a provider's full source address: registry.terraform.io/hashicorp/aws.
type Provider string

// BuiltIn is the provider of terraform_data. It is part of core and has no version.
const BuiltIn Provider = "terraform.io/builtin/terraform"

// ParseProvider puts a source address in the form that lock files use.
func ParseProvider(source string) (Provider, error) {
	parsed, err := tfaddr.ParseProviderSource(source)
	if err != nil {
		return "", err
	}
	return Provider(parsed.String()), nil
}

// Type returns the last part of the address: aws.
func (p Provider) Type() string { return string(p[strings.LastIndexByte(string(p), '/')+1:]) }

// Short returns the address without a default registry's host: hashicorp/aws.
func (p Provider) Short() string {
	return strings.TrimPrefix(strings.TrimPrefix(string(p), "registry.terraform.io/"), "registry.opentofu.org/")
}

// Named reports whether a user's name for a provider (aws, hashicorp/aws, or the whole address) means this one.
func (p Provider) Named(name string) bool {
	return strings.HasSuffix(strings.ToLower("/"+string(p)), strings.ToLower("/"+name))
}
