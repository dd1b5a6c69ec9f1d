package plantext

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
)

// sentence is a line that says where in a plan the text is.
type sentence uint8

const (
	noSentence sentence = iota
	driftFollows
	changesFollow
	outputsFollow
	summary
	noChanges
	onlyOutputs
	refreshOnly
	targeting
)

// sentences are told by words near their start, since Terraform wraps them to the terminal's width.
var sentences = []struct {
	words string
	sentence
}{
	{" detected the following changes", driftFollows},
	{" the following actions", changesFollow},
	{"Changes to Outputs:", outputsFollow},
	{"Plan:", summary},
	{"No changes. ", noChanges},
	{"You can apply this plan to save these", onlyOutputs},
	{"This is a refresh-only plan", refreshOnly},
	{"Warning: " + evidence.TargetingWarning, targeting},
}

var (
	introduction = regexp.MustCompile(`(Terraform|OpenTofu) (will perform|planned|detected) the following `)
	// Versions differ in the case of the I.
	nothingToDo = regexp.MustCompile(`nfrastructure |No objects need`)
	counts      = regexp.MustCompile(`(\d+) to add, (\d+) to change, (\d+) to destroy`)
)

func findSentence(text string) sentence {
	for _, s := range sentences {
		if strings.Contains(text, s.words) && s.confirmedBy(text) {
			return s.sentence
		}
	}
	return noSentence
}

func (s sentence) confirmedBy(text string) bool {
	switch s {
	case driftFollows, changesFollow:
		return introduction.MatchString(text)
	case summary:
		return counts.MatchString(text)
	case noChanges:
		return nothingToDo.MatchString(text)
	default:
		return true
	}
}

// Count is the figures of a `Plan:` line, in which a replacement is both an addition and a destruction.
type Count struct{ Add, Change, Destroy int }

func countOf(summary string) Count {
	figures := counts.FindStringSubmatch(summary)
	figure := func(i int) int {
		number, _ := strconv.Atoi(figures[i])
		return number
	}
	return Count{Add: figure(1), Change: figure(2), Destroy: figure(3)}
}

func (c *Count) include(m effect) {
	switch m.action {
	case evidence.Create:
		c.Add++
	case evidence.Update:
		c.Change++
	case evidence.Delete:
		c.Destroy++
	case evidence.Replace:
		c.Add++
		if !m.keepsOld {
			c.Destroy++
		}
	}
}

// Fits reports whether the figures can be those of the actions. An action does not say whether a replacement destroys.
func (c Count) Fits(actions []evidence.Action) bool {
	var least, most Count
	for _, action := range actions {
		least.include(effect{action: action, keepsOld: true})
		most.include(effect{action: action})
	}
	return c.Add == most.Add && c.Change == most.Change && least.Destroy <= c.Destroy && c.Destroy <= most.Destroy
}

// String returns the figures as Terraform words them.
func (c Count) String() string {
	return strconv.Itoa(c.Add) + " to add, " + strconv.Itoa(c.Change) + " to change, " + strconv.Itoa(c.Destroy) +
		" to destroy"
}
