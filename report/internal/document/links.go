package document

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
)

// Links lead to a provider's releases and to a search of its issues. They are safe to print as they are, and empty
// where the provider's address does not imply a repository.
type Links struct{ Releases, Issues string }

// mostSearched is how many resource types one search names.
const mostSearched = 3

// linksFor searches for resource types, which are the provider's words and never the user's.
func linksFor(provider address.Provider, types []string) Links {
	repository := provider.Repository()
	if repository == "" {
		return Links{}
	}
	types = slices.Compact(slices.Sorted(slices.Values(types)))
	query := strings.Join(types[:min(len(types), mostSearched)], " OR ")
	return Links{Releases: repository + "/releases", Issues: repository + "/issues?q=" + url.QueryEscape(query)}
}
