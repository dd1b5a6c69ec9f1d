package alike

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// TrailingDot is a DNS name with and without its final dot.
const TrailingDot Kind = "trailing-dot"

var trailingDot = Normalisation{
	Kind:          TrailingDot,
	Title:         "trailing dot",
	FalsePositive: "a switch to a relative DNS name",
	Advice:        writeAsStored,
	wording:       "a trailing dot",
	strip:         func(texts textPair) textPair { return texts.shortened(withoutDot) },
}

// qualifiedName is a DNS name, alone or after the numbers of an MX or SRV record. A sentence is none.
var qualifiedName = regexp.MustCompile(`^(\d+ )*([\pL\d_*-]+\.)+\pL[\pL\d-]*\.$`)

func withoutDot(long, short string) (string, bool) {
	addsDot := len(long) == len(short)+1 && strings.HasSuffix(long, ".") && !strings.HasSuffix(short, ".")
	return strings.TrimSuffix(long, "."), addsDot && qualifiedName.MatchString(long)
}

// TrailingSlash is a URL or a path with and without a final slash.
const TrailingSlash Kind = "trailing-slash"

var trailingSlash = Normalisation{
	Kind:          TrailingSlash,
	Title:         "trailing slash",
	FalsePositive: "an edit of a redirect URL or a route that must match exactly",
	Advice:        writeAsStored,
	wording:       "a trailing slash",
	strip:         withoutSlash,
}

func withoutSlash(texts textPair) textPair {
	return texts.shortened(func(long, short string) (string, bool) {
		bare, slashed := strings.CutSuffix(long, "/")
		// In a query or a pattern, a slash is data.
		if !slashed || short == "" || strings.HasSuffix(short, "/") || strings.ContainsAny(bare, " \n?#*") {
			return "", false
		}
		// The prefix "logs" matches more than "logs/" does.
		isPath := slices.ContainsFunc([]string{"path", "mount", "directory"}, texts.nameHolds) &&
			!texts.nameHolds("prefix")
		return bare, isPath || strings.HasPrefix(bare, "https://") || strings.HasPrefix(bare, "http://") ||
			texts.namesURL()
	})
}

func (p textPair) namesURL() bool { return p.nameHolds("url") || p.nameHolds("_uri") }

// HostMask is one IP address with and without /32, or /128.
const HostMask Kind = "host-mask"

var hostMask = Normalisation{
	Kind:          HostMask,
	Title:         "an address with and without its mask",
	FalsePositive: "a field that takes only one of the two forms",
	Advice:        writeAsStored,
	wording:       "the mask of a single address",
	strip:         func(texts textPair) textPair { return texts.shortened(withoutHostMask) },
}

// maxAddress spares longer texts the parser.
const maxAddress = len("0000:0000:0000:0000:0000:ffff:255.255.255.255/128")

func withoutHostMask(long, short string) (string, bool) {
	address, _, masked := strings.Cut(long, "/")
	if !masked || len(long) > maxAddress || strings.Contains(short, "/") {
		return "", false
	}
	prefix, err := netip.ParsePrefix(long)
	// A bare 0.0.0.0 often stands for every address.
	return address, err == nil && prefix.IsSingleIP() && !prefix.Addr().IsUnspecified()
}

// IPv6 is one IPv6 address or network, with its zeros written out or not.
const IPv6 Kind = "ipv6-spelling"

var ipv6 = Normalisation{
	Kind:          IPv6,
	Title:         "same IPv6 address in another format",
	FalsePositive: "an edit of a field that is compared as text",
	Advice:        writeAsStored,
	wording:       "the format of an IPv6 address",
	strip:         normaliseIPv6,
}

func normaliseIPv6(texts textPair) textPair {
	// Letter case alone is a kind of its own.
	if len(texts.prior) > maxAddress || !strings.Contains(texts.prior, ":") ||
		strings.EqualFold(texts.prior, texts.planned) {
		return texts
	}
	prior, priorMask, _ := strings.Cut(texts.prior, "/")
	planned, plannedMask, _ := strings.Cut(texts.planned, "/")
	first, err := netip.ParseAddr(prior)
	second, _ := netip.ParseAddr(planned)
	if err == nil && first == second && prior != planned && priorMask == plannedMask {
		texts.prior = texts.planned
	}
	return texts
}
