package jsonreport

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
)

// object holds the fields that say what is planned for which object, and by whom.
type object struct {
	Address         address.Instance  `json:"address"`
	Unit            *string           `json:"unit"`
	Deposed         *string           `json:"deposed"`
	Action          *evidence.Action  `json:"action"`
	Provider        *address.Provider `json:"provider"`
	ProviderVersion *string           `json:"provider_version"`
}

type change struct {
	object
	CreateFirst bool               `json:"create_before_destroy"`
	Verdict     document.Verdict   `json:"verdict"`
	Cause       *document.Cause    `json:"cause"`
	Origin      *document.Origin   `json:"origin"`
	Stage       *document.Stage    `json:"stage"`
	CausedBy    []address.Instance `json:"caused_by"`
	Recurring   bool               `json:"recurring"`
	CameWith    *upgrade           `json:"came_with"`
	TargetPath  []address.Config   `json:"target_path"`
	Title       string             `json:"title"`
	Why         string             `json:"why"`
	Effect      string             `json:"effect"`
	NextStep    string             `json:"next_step"`
	Attributes  []attribute        `json:"attributes"`
	Candidates  []string           `json:"candidates"`
}

type upgrade struct {
	Of   document.Origin `json:"of"`
	From string          `json:"from"`
	To   string          `json:"to"`
}

type candidate struct {
	Call       string      `json:"call"`
	Attributes []attribute `json:"attributes"`
}

type attribute struct {
	Path        string            `json:"path"`
	Root        bool              `json:"root"`
	Forces      bool              `json:"forces_replacement"`
	Verdict     *document.Verdict `json:"verdict"`
	Cause       *document.Cause   `json:"cause"`
	Description *string           `json:"description"`
	Stored      side              `json:"stored"`
	Prior       side              `json:"prior"`
	Config      side              `json:"config"`
	Planned     side              `json:"planned"`
	Within      []attribute       `json:"within"`
}

func changeOf(c document.Change) change {
	return change{
		object:      object{c.Address, orNull(c.Unit), orNull(c.Deposed), orNull(c.Action), orNull(c.Provider), orNull(c.ProviderVersion)},
		CreateFirst: c.CreateFirst,
		Verdict:     c.Verdict,
		Cause:       orNull(c.Cause),
		Origin:      orNull(c.Origin),
		Stage:       orNull(c.Stage),
		CausedBy:    list(c.CausedBy),
		Recurring:   c.Recurring,
		CameWith:    (*upgrade)(c.CameWith),
		TargetPath:  list(c.TargetPath),
		Title:       c.Title,
		Why:         c.Why,
		Effect:      c.Effect,
		NextStep:    Advice(c.Next),
		Attributes:  each(c.Attributes, attributeOf),
		Candidates:  each(c.Candidates, func(call document.Candidate) string { return call.Call }),
	}
}

// Advice joins the sentence and what there is to copy.
func Advice(advice document.Advice) string {
	return text.Join("\n", advice.Text, advice.Command, advice.HCL)
}

func attributeOf(a document.Attribute) attribute {
	return attribute{
		a.Path.String(), a.Root, a.Forces, orNull(a.Verdict), orNull(a.Cause), orNull(a.Description),
		sideOf(a.Stored), sideOf(a.Prior), sideOf(a.Config), sideOf(a.Planned), each(a.Within, attributeOf),
	}
}

// candidatesOf lists each call once, however many siblings share it.
func candidatesOf(changes []document.Change) []candidate {
	calls, seen := []candidate{}, map[string]bool{}
	for _, c := range changes {
		for _, call := range c.Candidates {
			if !seen[call.Call] {
				seen[call.Call], calls = true, append(calls, candidate{call.Call, each(call.Attributes, attributeOf)})
			}
		}
	}
	return calls
}
