package redact

import (
	"regexp"
	"strings"
)

// advisedName is a name that a deprecation warning quotes, where no value of the user's can stand: use `numeric`.
var advisedName = regexp.MustCompile(
	"((?i:\\b(?:use|attribute|argument|block|resource|data source|favou?r of|replaced by)(?: the)?) )" +
		"[\"'`]([a-z][a-z0-9_]*)[\"'`]")

// Deprecation is Error for a deprecation warning, which is of no use without the name of the replacement. That name
// loses its quotes, and is then treated like any other word.
func (p *Policy) Deprecation(text string) string {
	// Core's summary for a deprecated variable echoes nothing.
	if subject, isSummary := strings.CutSuffix(text, " got a value"); isSummary {
		return p.Error(subject) + " got a value"
	}
	return p.Error(advisedName.ReplaceAllString(strings.TrimPrefix(text, "**NOTE**: "), "$1$2"))
}
