package report

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// jsonObject holds the fields that say what is planned for which object, and by whom.
type jsonObject struct {
	Address         address.Instance  `json:"address"`
	Unit            *string           `json:"unit"`
	Deposed         *string           `json:"deposed"`
	Action          *evidence.Action  `json:"action"`
	Provider        *address.Provider `json:"provider"`
	ProviderVersion *string           `json:"provider_version"`
}

type jsonChange struct {
	jsonObject
	CreateFirst  bool               `json:"create_before_destroy"`
	Verdict      diagnose.Verdict   `json:"verdict"`
	Proved       bool               `json:"proved"`
	Cause        *diagnose.Cause    `json:"cause"`
	Origin       *diagnose.Origin   `json:"origin"`
	Stage        *diagnose.Stage    `json:"stage"`
	CausedBy     []address.Instance `json:"caused_by"`
	Recurring    bool               `json:"recurring"`
	CameWith     *jsonUpgrade       `json:"came_with"`
	PlannedUnder *string            `json:"planned_under"`
	Since        *diagnose.Since    `json:"since"`
	Known        bool               `json:"known"`
	TargetPath   []address.Config   `json:"target_path"`
	Title        string             `json:"title"`
	Why          string             `json:"why"`
	Effect       string             `json:"effect"`
	NextStep     string             `json:"next_step"`
	Otherwise    *jsonOtherwise     `json:"otherwise"`
	Fix          *jsonFix           `json:"fix"`
	Attributes   []jsonAttribute    `json:"attributes"`
	Drifted      []string           `json:"drifted"`
	Candidates   []string           `json:"candidates"`
}

type jsonUpgrade struct {
	Of   diagnose.Origin `json:"of"`
	From string          `json:"from"`
	To   string          `json:"to"`
}

type jsonFix struct {
	Verified bool    `json:"verified"`
	Patch    *string `json:"patch"`
	Note     string  `json:"note"`
}

type jsonSource struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

type jsonCandidate struct {
	Call       string          `json:"call"`
	Attributes []jsonAttribute `json:"attributes"`
}

type jsonAttribute struct {
	Path         string            `json:"path"`
	Root         bool              `json:"root"`
	Forces       bool              `json:"forces_replacement"`
	Verdict      *diagnose.Verdict `json:"verdict"`
	Cause        *diagnose.Cause   `json:"cause"`
	Description  *string           `json:"description"`
	SchemaChange *jsonSchemaChange `json:"schema_change"`
	Source       *jsonSource       `json:"source"`
	Stored       jsonSide          `json:"stored"`
	Prior        jsonSide          `json:"prior"`
	Config       jsonSide          `json:"config"`
	Planned      jsonSide          `json:"planned"`
	Sent         jsonSide          `json:"sent"`
	Answered     jsonSide          `json:"answered"`
	Within       []jsonAttribute   `json:"within"`
}

func jsonChangeOf(c document.Change) jsonChange {
	return jsonChange{
		jsonObject: jsonObject{
			c.Address, orNull(c.Unit), orNull(c.Deposed), orNull(c.Action),
			orNull(c.Provider), orNull(c.ProviderVersion),
		},
		CreateFirst:  c.CreateFirst,
		Verdict:      c.Verdict,
		Proved:       c.Proved,
		Cause:        orNull(c.Cause),
		Origin:       orNull(c.Origin),
		Stage:        orNull(c.Stage),
		CausedBy:     orEmpty(c.CausedBy),
		Recurring:    c.Recurring,
		CameWith:     (*jsonUpgrade)(c.CameWith),
		PlannedUnder: orNull(c.PlannedUnder),
		Since:        orNull(c.Since),
		Known:        c.Known,
		TargetPath:   orEmpty(c.TargetPath),
		Title:        c.Title,
		Why:          c.Why,
		Effect:       c.Effect,
		NextStep:     nextStep(&c),
		Otherwise:    jsonOtherwiseOf(c.Otherwise),
		Fix:          jsonFixOf(c.Fix),
		Attributes:   each(c.Attributes, jsonAttributeOf),
		Drifted:      orEmpty(c.Drifted),
		Candidates:   each(c.Candidates, func(call document.Candidate) string { return call.Call }),
	}
}

func jsonFixOf(fix *evidence.Fix) *jsonFix {
	if fix == nil {
		return nil
	}
	return &jsonFix{Verified: fix.Verified, Patch: orNull(fix.Patch), Note: fix.Note}
}

// nextStep joins all the advice for a change.
func nextStep(c *document.Change) string { return text.Join("\n", each(c.AllAdvice(), adviceText)...) }

// adviceText joins the sentence and what there is to copy.
func adviceText(advice document.Advice) string {
	return text.Join("\n", advice.Text, advice.Command, advice.HCL, advice.Links.Releases, advice.Links.Issues)
}

func jsonAttributeOf(a document.Attribute) jsonAttribute {
	return jsonAttribute{
		Path:         a.Path.String(),
		Root:         a.Causing,
		Forces:       a.Forces,
		Verdict:      orNull(a.Verdict),
		Cause:        orNull(a.Cause),
		Description:  orNull(a.Description),
		SchemaChange: jsonSchemaChangeOf(a.SchemaChange),
		Source:       (*jsonSource)(a.Source),
		Stored:       jsonSideOf(a.Stored),
		Prior:        jsonSideOf(a.Prior),
		Config:       jsonSideOf(a.Config),
		Planned:      jsonSideOf(a.Planned),
		Sent:         jsonSideOf(a.APIValues().Sent),
		Answered:     jsonSideOf(a.APIValues().Answered),
		Within:       each(a.Within, jsonAttributeOf),
	}
}

// jsonCandidatesOf lists each call once, however many siblings share it.
func jsonCandidatesOf(changes []document.Change) []jsonCandidate {
	calls := []jsonCandidate{}
	seen := map[string]bool{}
	for _, c := range changes {
		for _, call := range c.Candidates {
			if !seen[call.Call] {
				seen[call.Call] = true
				calls = append(calls, jsonCandidate{call.Call, each(call.Attributes, jsonAttributeOf)})
			}
		}
	}
	return calls
}
