package alike

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ResolvedName is a name against what the API resolves it to. Only the API knows whether they are one thing.
const ResolvedName Kind = "resolved-name"

var resolvedName = Normalisation{
	Kind:          ResolvedName,
	Title:         "a name against its resolved form",
	FalsePositive: "a switch to another key, project, domain or size",
	Advice:        "If both name the same thing, write `{path}` as the provider stores it{value}.",
	Suspicion:     "The state holds what looks like the resolved form of the configured name.",
	wording:       "whether a name is resolved",
	strip: func(texts textPair) textPair {
		fits := len(texts.prior) <= maxIdentifier && len(texts.planned) <= maxIdentifier
		if fits && slices.ContainsFunc(resolutions, func(resolves func(textPair) bool) bool { return resolves(texts) }) {
			texts.prior = texts.planned
		}
		return texts
	},
}

var resolutions = []func(textPair) bool{
	isKeyOfAlias, isProjectByNumber, isTypeWithSize, isNameWithDomain, isRegionByDisplayName,
}

// Each has a group for the part of an ARN that names the account and the region.
var (
	keyByID = regexp.MustCompile(`^(?:(arn:[^/]+:)key/)?` +
		`(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|mrk-[0-9a-f]{32})$`)
	keyByAlias = regexp.MustCompile(`^(arn:[^/]+:)?alias/[\w/-]+$`)
)

// isKeyOfAlias has a direction: no API answers a key's id with an alias.
func isKeyOfAlias(texts textPair) bool {
	if !strings.Contains(texts.planned, "alias/") {
		return false
	}
	key, alias := keyByID.FindStringSubmatch(texts.prior), keyByAlias.FindStringSubmatch(texts.planned)
	return key != nil && alias != nil && (key[1] == "" || alias[1] == "" || key[1] == alias[1])
}

var (
	projectNumber = regexp.MustCompile(`^[1-9]\d{9,13}$`)
	projectID     = regexp.MustCompile(`^[a-z][a-z0-9-]{4,28}[a-z0-9]$`)
)

// isProjectByNumber knows projects/734120985561/topics/a against projects/shop/topics/a, in either direction.
func isProjectByNumber(texts textPair) bool {
	split := func(text string) (before, project, after string) {
		before, rest, inPath := strings.Cut(text, "projects/")
		if !inPath && texts.nameHolds("project") {
			return "", text, ""
		}
		project, after, _ = strings.Cut(rest, "/")
		return before, project, after
	}
	beforeA, a, afterA := split(texts.prior)
	beforeB, b, afterB := split(texts.planned)
	if a == "" || beforeA != beforeB || afterA != afterB {
		return false
	}
	return (projectNumber.MatchString(a) && projectID.MatchString(b)) ||
		(projectNumber.MatchString(b) && projectID.MatchString(a))
}

var sizedType = regexp.MustCompile(`(?i)^((?:n?(?:var)?char|character|bit|(?:var)?binary|` +
	`(?:tiny|small|medium|big)?int|decimal|numeric|number|float|string|text|time|datetime)` +
	`\w*(?: varying)?) ?\(\d+(?:, ?\d+)?\)$`)

// isTypeWithSize has a direction: an API answers DECIMAL with DECIMAL(18,0), but a configured size is a choice.
func isTypeWithSize(texts textPair) bool {
	if !strings.HasSuffix(texts.prior, ")") {
		return false
	}
	sized := sizedType.FindStringSubmatch(texts.prior)
	return sized != nil && strings.EqualFold(sized[1], texts.planned)
}

var (
	dnsLabels = regexp.MustCompile(`^(?:\*|[\w-]+)(?:\.[\w-]+)*$`)
	domain    = regexp.MustCompile(`^(?:[a-z0-9-]+\.)+[a-z]{2,}$`)
)

// isNameWithDomain has a direction: a DNS API answers www with www.example.com, and @ with the zone's name.
func isNameWithDomain(texts textPair) bool {
	if !texts.nameHolds("name") {
		return false
	}
	if texts.planned == "@" {
		return domain.MatchString(texts.prior)
	}
	zone, isWithin := strings.CutPrefix(texts.prior, texts.planned+".")
	isArchive := strings.HasPrefix(zone, "tar.")
	return isWithin && !isArchive && domain.MatchString(zone) && dnsLabels.MatchString(texts.planned)
}

// isRegionByDisplayName knows West Europe against westeurope, in either direction.
func isRegionByDisplayName(texts textPair) bool {
	if !texts.nameHolds("location") && !texts.nameHolds("region") {
		return false
	}
	isShortFor := func(short, display string) bool {
		return strings.Contains(display, " ") && short == strings.ToLower(strings.ReplaceAll(display, " ", ""))
	}
	return isShortFor(texts.prior, texts.planned) || isShortFor(texts.planned, texts.prior)
}

// Escapes is a character against its octal escape, as DNS servers write the * of a wildcard: \052.
const Escapes Kind = "octal-escape"

var escapes = Normalisation{
	Kind:          Escapes,
	Title:         "a character against its escape",
	FalsePositive: "an edit of a script or a pattern, in which the backslash counts",
	Advice:        writeAsStored,
	wording:       "the escape of a character",
	strip: func(texts textPair) textPair {
		if strings.Contains(texts.prior, `\`) != strings.Contains(texts.planned, `\`) {
			texts.prior, texts.planned = unescaped(texts.prior), unescaped(texts.planned)
		}
		return texts
	},
}

var octalEscape = regexp.MustCompile(`\\[01][0-7]{2}`)

func unescaped(text string) string {
	return octalEscape.ReplaceAllStringFunc(text, func(escape string) string {
		// The pattern allows only digits that parse.
		code, _ := strconv.ParseUint(escape[1:], 8, 8)
		return string(rune(code))
	})
}
