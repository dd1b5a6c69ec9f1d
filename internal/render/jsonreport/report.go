package jsonreport

import (
	"io"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/evidence"
)

type report struct {
	FormatVersion string            `json:"format_version"`
	Tool          tool              `json:"tool"`
	Complete      bool              `json:"complete"`
	Plans         []plan            `json:"plans"`
	Evidence      []evidence.Source `json:"evidence"`
	Providers     []provider        `json:"providers"`
	*search
	Changes    []change    `json:"changes"`
	Candidates []candidate `json:"candidates"`
	Only       *string     `json:"only_provider"`
	Omitted    int         `json:"omitted_changes"`
	Warnings   []string    `json:"warnings"`
	Errors     []string    `json:"errors"`
	Recipes    []string    `json:"recipes"`
}

type tool struct {
	Name            *string `json:"name"`
	Version         *string `json:"version"`
	PreviousVersion *string `json:"previous_version"`
}

type plan struct {
	Unit     *string `json:"unit"`
	Tool     tool    `json:"tool"`
	Platform *string `json:"platform"`
	Command  *string `json:"command"`
	Run      int     `json:"run"`
	Runs     int     `json:"runs"`
}

type provider struct {
	Address         address.Provider `json:"address"`
	Unit            *string          `json:"unit"`
	Version         *string          `json:"version"`
	LockedVersion   *string          `json:"locked_version"`
	PreviousVersion *string          `json:"previous_version"`
	Overridden      bool             `json:"overridden"`
}

// search holds the fields that `tftrace bisect` adds.
type search struct {
	Provider   address.Provider `json:"bisected_provider"`
	Versions   []trial          `json:"versions"`
	Untried    []string         `json:"untried"`
	FirstBad   *string          `json:"first_bad"`
	CleanAgain *string          `json:"clean_again"`
	Constraint *string          `json:"constraint"`
	Notes      []string         `json:"notes"`
}

type trial struct {
	Version string          `json:"version"`
	Result  document.Result `json:"result"`
	Reason  *string         `json:"reason"`
	Changes []change        `json:"changes"`
}

// Report writes a report, with its search if it has one.
func Report(w io.Writer, r *document.Report) error {
	plans := each(r.Plans, planOf)
	return encode(w, report{
		FormatVersion: formatVersion,
		Tool:          plans[0].Tool,
		Complete:      !r.Incomplete,
		Plans:         plans,
		Evidence:      list(r.Evidence),
		Providers:     each(r.Providers, providerOf),
		search:        searchOf(r.Bisection),
		Changes:       each(r.Changes, changeOf),
		Candidates:    candidatesOf(r.Changes),
		Only:          orNull(r.Only),
		Omitted:       r.Omitted,
		Warnings:      list(r.Warnings),
		Errors:        list(r.Errors),
		Recipes:       each(r.Recipes, Advice),
	})
}

func planOf(p document.Plan) plan {
	made := tool{orNull(p.Tool.Name), orNull(p.Tool.Version), orNull(p.PreviousVersion)}
	return plan{orNull(p.Unit), made, orNull(p.Platform), orNull(p.Command), p.Position, p.Total}
}

func providerOf(p document.Provider) provider {
	return provider{p.Address, orNull(p.Unit), orNull(p.Version), orNull(p.Locked), orNull(p.Previous), p.Overridden}
}

func searchOf(b *document.Bisection) *search {
	if b == nil {
		return nil
	}
	trials := each(b.Trials, func(t document.Trial) trial {
		return trial{t.Version, t.Result, orNull(t.Reason), each(t.Changes, changeOf)}
	})
	return &search{b.Provider, trials, list(b.Untried), orNull(b.FirstBad), orNull(b.CleanAgain), orNull(b.Constraint), list(b.Notes)}
}
