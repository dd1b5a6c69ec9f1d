package alike

import (
	"net/netip"
	"regexp"
	"strings"
)

// Version is a full version in the state against its first numbers in the plan, or one version with and without a v.
const Version Kind = "version-prefix"

var version = Normalisation{
	Kind:          Version,
	Title:         "same version, in short and in full",
	FalsePositive: "a switch from a pinned release to the latest of its line",
	Advice:        writeAsStored,
	wording:       "how much of a version is written",
	strip:         normaliseVersion,
}

// shortVersion has a group for its numbers: 8.0, v1.27, 6.x.
var shortVersion = regexp.MustCompile(`^v?(\d+(?:\.\d+){0,2})(?:\.x)?$`)

// fullVersion may end in a vendor's words: 1.27.3-gke.100, 8.0.mysql_aurora.3.04.0.
var fullVersion = regexp.MustCompile(`^v?\d+\.\d[\w.+-]*$`)

// normaliseVersion has a direction. An API answers 8.0 with 8.0.35, but 8.0.35 after 8.0 asks for a release.
func normaliseVersion(texts textPair) textPair {
	if len(texts.prior) > maxQuantity || len(texts.planned) > maxQuantity || !mayStartVersion(texts.prior) {
		return texts
	}
	full := strings.TrimPrefix(texts.prior, "v")
	onlyLetterDiffers := full == strings.TrimPrefix(texts.planned, "v")
	if (onlyLetterDiffers || isReleaseOf(full, texts)) && fullVersion.MatchString(texts.prior) {
		texts.prior = texts.planned
	}
	return texts
}

func mayStartVersion(text string) bool {
	return strings.Contains(text, ".") && strings.IndexByte("v0123456789", text[0]) >= 0
}

func isReleaseOf(full string, texts textPair) bool {
	short := shortVersion.FindStringSubmatch(texts.planned)
	if short == nil || !strings.HasPrefix(full, short[1]+".") {
		return false
	}
	if texts.nameHolds("version") {
		return true
	}
	// Without such a name, "2.5" against "2" is an amount, and four numbers may be an address.
	_, notAddress := netip.ParseAddr(full)
	return !isNumber(texts.prior) && notAddress != nil
}
