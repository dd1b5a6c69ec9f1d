package address

import "regexp"

var inPublicRegistry = regexp.MustCompile(
	`^registry\.(?:terraform\.io|opentofu\.org)/([A-Za-z0-9][A-Za-z0-9-]*)/([A-Za-z0-9][A-Za-z0-9-]*)$`)

// Repository returns the URL of the provider's source, or "" where the address does not imply it. Both public
// registries publish NAMESPACE/TYPE only from the GitHub repository NAMESPACE/terraform-provider-TYPE.
func (p Provider) Repository() string {
	parts := inPublicRegistry.FindStringSubmatch(string(p))
	if parts == nil {
		return ""
	}
	return "https://github.com/" + parts[1] + "/terraform-provider-" + parts[2]
}
