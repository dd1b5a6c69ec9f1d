package bisect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// versionRequest is the value of --versions: a list, or the two ends of a range. Either way it is sorted.
type versionRequest struct {
	versions []*version.Version
	isRange  bool
}

func parseVersions(text string) (versionRequest, error) {
	names := strings.Split(text, ",")
	low, high, isRange := strings.Cut(text, "..")
	if isRange {
		names = []string{low, high}
	}
	var versions []*version.Version
	for _, name := range names {
		parsed, err := version.NewSemver(strings.TrimSpace(name))
		if err != nil {
			return versionRequest{}, fmt.Errorf("--versions takes A,B,C or A..B, and %q is no version", name)
		}
		versions = append(versions, parsed)
	}
	versions = ordered(versions)
	if len(versions) < 2 {
		return versionRequest{}, fmt.Errorf("--versions needs at least two versions to compare, not only %s",
			versions[0])
	}
	return versionRequest{versions: versions, isRange: isRange}, nil
}

func ordered(versions []*version.Version) []*version.Version {
	slices.SortFunc(versions, (*version.Version).Compare)
	return slices.CompactFunc(versions, (*version.Version).Equal)
}

// candidates returns the versions to choose from, oldest first. Only a range calls list.
func (r versionRequest) candidates(list func() ([]string, error)) ([]string, error) {
	versions := r.versions
	if r.isRange {
		available, err := list()
		if err != nil {
			return nil, fmt.Errorf("cannot list the versions: %w; name them instead, as in --versions A,B,C", err)
		}
		versions = r.within(available)
		if len(versions) < 2 {
			return nil, fmt.Errorf("fewer than two of the %d available versions lie in %s..%s",
				len(available), r.versions[0], r.versions[1])
		}
	}
	names := make([]string, len(versions))
	for i, candidate := range versions {
		names[i] = candidate.String()
	}
	return names, nil
}

// within skips a prerelease unless it is an end of the range, as a version constraint would.
func (r versionRequest) within(available []string) []*version.Version {
	var found []*version.Version
	for _, name := range available {
		candidate, err := version.NewSemver(name)
		if err != nil || candidate.LessThan(r.versions[0]) || candidate.GreaterThan(r.versions[1]) {
			continue
		}
		if candidate.Prerelease() == "" || slices.ContainsFunc(r.versions, candidate.Equal) {
			found = append(found, candidate)
		}
	}
	return ordered(found)
}

// areConsecutive reports whether no release can lie between two versions, as between 3.4.1 and 3.4.2.
func areConsecutive(earlier, later string) bool {
	a, errA := version.NewSemver(earlier)
	b, errB := version.NewSemver(later)
	if errA != nil || errB != nil {
		return false
	}
	next := a.Segments()
	next[2]++
	return slices.Equal(next, b.Segments())
}
