package alike

import (
	"regexp"
	"strings"
)

// TrailingDot is a DNS name with and without its final dot.
const TrailingDot Kind = "trailing-dot"

var trailingDot = Spelling{
	Kind:      TrailingDot,
	Title:     "trailing dot",
	LookAlike: "a switch to a relative DNS name",
	Advice:    respell,
	wording:   "a trailing dot",
}

// qualifiedName is a DNS name, alone or after the numbers of an MX or SRV record. A sentence is none.
var qualifiedName = regexp.MustCompile(`^(\d+ )*([\pL\d_*-]+\.)+\pL[\pL\d-]*\.$`)

func dotted(with, without string) bool {
	addsDot := len(with) == len(without)+1 && strings.HasSuffix(with, ".") && !strings.HasSuffix(without, ".")
	return addsDot && qualifiedName.MatchString(with)
}
