package report

import (
	"io"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/report/internal/document"
)

type jsonReport struct {
	FormatVersion string            `json:"format_version"`
	Tool          jsonTool          `json:"tool"`
	Complete      bool              `json:"complete"`
	Excerpt       bool              `json:"excerpt"`
	Unedited      bool              `json:"unedited"`
	Base          *jsonBase         `json:"base"`
	Plans         []jsonPlan        `json:"plans"`
	Evidence      []evidence.Source `json:"evidence"`
	Files         []jsonFile        `json:"files"`
	Providers     []jsonProvider    `json:"providers"`
	*jsonSearch
	Causes       []jsonCause       `json:"causes"`
	Changes      []jsonChange      `json:"changes"`
	StateChanges []jsonStateChange `json:"state_changes"`
	Unplanned    []jsonStateChange `json:"unplanned_drift"`
	Rejections   []jsonRejection   `json:"apply_errors"`
	Gone         []string          `json:"gone_from_baseline"`
	Candidates   []jsonCandidate   `json:"candidates"`
	Only         *string           `json:"only_provider"`
	Omitted      int               `json:"omitted_changes"`
	Warnings     []string          `json:"warnings"`
	Errors       []string          `json:"errors"`
	Deprecations []jsonDeprecation `json:"deprecations"`
	Recipes      []string          `json:"recipes"`
}

type jsonTool struct {
	Name            *string `json:"name"`
	Version         *string `json:"version"`
	PreviousVersion *string `json:"previous_version"`
}

type jsonFile struct {
	Source evidence.Source `json:"evidence"`
	Name   string          `json:"path"`
}

type jsonBase struct {
	Ref string `json:"ref"`
}

type jsonStateChange struct {
	Kind         evidence.StateChangeKind `json:"kind"`
	Address      string                   `json:"address"`
	Unit         *string                  `json:"unit"`
	From         *string                  `json:"from"`
	Attributes   []jsonAttribute          `json:"attributes"`
	Outside      bool                     `json:"outside"`
	Known        bool                     `json:"known"`
	Explanations []diagnose.Explanation   `json:"explanations"`
}

type jsonPlan struct {
	Unit     *string  `json:"unit"`
	Tool     jsonTool `json:"tool"`
	Platform *string  `json:"platform"`
	Command  *string  `json:"command"`
	Run      int      `json:"run"`
	Runs     int      `json:"runs"`
}

type jsonProvider struct {
	Address         address.Provider `json:"address"`
	Unit            *string          `json:"unit"`
	Version         *string          `json:"version"`
	LockedVersion   *string          `json:"locked_version"`
	PreviousVersion *string          `json:"previous_version"`
	Overridden      bool             `json:"overridden"`
}

// jsonSearch holds the fields that `tftrace bisect` adds.
type jsonSearch struct {
	Provider   address.Provider `json:"bisected_provider"`
	Versions   []jsonTrial      `json:"versions"`
	Untried    []string         `json:"untried"`
	FirstBad   *string          `json:"first_bad"`
	CleanAgain *string          `json:"clean_again"`
	Constraint *string          `json:"constraint"`
	Notes      []string         `json:"notes"`
}

type jsonTrial struct {
	Version string               `json:"version"`
	Result  evidence.TrialResult `json:"result"`
	Reason  *string              `json:"reason"`
	Changes []jsonChange         `json:"changes"`
	Ended   []jsonEnding         `json:"ended"`
}

// writeJSONReport writes a report, with its search if it has one.
func writeJSONReport(w io.Writer, r *document.Report) error {
	plans := each(r.Plans, jsonPlanOf)
	return encodeJSON(w, jsonReport{
		FormatVersion: jsonFormatVersion,
		Tool:          plans[0].Tool,
		Complete:      !r.Incomplete,
		Excerpt:       r.Excerpt,
		Unedited:      r.Unedited,
		Base:          (*jsonBase)(r.Base),
		Plans:         plans,
		Evidence:      orEmpty(r.Evidence),
		Files:         each(r.Files, func(file evidence.UsedFile) jsonFile { return jsonFile(file) }),
		Providers:     each(r.Providers, jsonProviderOf),
		jsonSearch:    jsonSearchOf(r.Bisection),
		Causes:        jsonCausesOf(r),
		Changes:       each(r.Changes, jsonChangeOf),
		StateChanges:  each(r.StateChanges, jsonStateChangeOf),
		Unplanned:     each(r.UnplannedDrift, jsonStateChangeOf),
		Rejections:    each(r.Rejections, jsonRejectionOf),
		Gone:          orEmpty(r.Gone),
		Candidates:    jsonCandidatesOf(r.Changes),
		Only:          orNull(r.Only),
		Omitted:       r.Omitted,
		Warnings:      orEmpty(r.Warnings),
		Errors:        orEmpty(r.Errors),
		Deprecations:  each(r.Deprecations, jsonDeprecationOf),
		Recipes:       each(r.Recipes, adviceText),
	})
}

func jsonPlanOf(p document.Plan) jsonPlan {
	made := jsonTool{orNull(p.Tool.Name), orNull(p.Tool.Version), orNull(p.PreviousVersion)}
	return jsonPlan{orNull(p.Unit), made, orNull(p.Platform), orNull(p.Command), p.Position, p.Total}
}

func jsonStateChangeOf(c document.StateChange) jsonStateChange {
	return jsonStateChange{
		c.Kind, c.Address, orNull(c.Unit), orNull(c.From), each(c.Attributes, jsonAttributeOf),
		c.IsOutsideChange(), c.Known, orEmpty(c.Explanations),
	}
}

func jsonProviderOf(p document.Provider) jsonProvider {
	return jsonProvider{
		p.Address, orNull(p.Unit), orNull(p.Version), orNull(p.Locked), orNull(p.Previous), p.Overridden,
	}
}

func jsonSearchOf(b *document.Bisection) *jsonSearch {
	if b == nil {
		return nil
	}
	trials := each(b.Trials, func(t document.Trial) jsonTrial {
		return jsonTrial{
			t.Version, t.Result, orNull(t.Reason), each(t.Changes, jsonChangeOf), each(t.Ended, jsonEndingOf),
		}
	})
	return &jsonSearch{
		Provider:   b.Provider,
		Versions:   trials,
		Untried:    orEmpty(b.Untried),
		FirstBad:   orNull(b.FirstBad),
		CleanAgain: orNull(b.CleanAgain),
		Constraint: orNull(b.Constraint),
		Notes:      orEmpty(b.Notes),
	}
}
