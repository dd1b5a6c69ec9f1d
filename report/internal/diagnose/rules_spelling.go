package diagnose

import (
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/report/internal/alike"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file holds the rules for one value in two spellings. How each kind is recognised is the comparer's business.

func causeOf(kind alike.Kind) document.Cause { return document.Cause(kind) }

// respell is the advice for most kinds. If the change was an edit after all, it undoes the edit, so it says so.
var respell = Advice{Text: "If you did not mean to change it, write `{path}` as the provider stores it{spelling}.", Report: true}

var respellings = []Rule{
	respelling(alike.JSONFormat, "same JSON, written another way", "an edit of a file whose very bytes matter", Advice{
		Text: "Build `{path}` with `jsonencode()`, which writes compact JSON with sorted keys, as most APIs do.", Report: true,
	}),
	respelling(alike.YAMLFormat, "same YAML, written another way", "an edit of a file whose very bytes matter", respell),
	respelling(alike.Order, "same elements in another order", "a new order of rules, arguments or DNS servers", Advice{
		Text: "If order has no meaning in `{path}`, sort it as the provider does.", Report: true,
	}),
	respelling(alike.ServerAdded, "fields that the API adds", "a field that you deleted, or that someone added", Advice{
		Text: "If you did not mean to remove them, spell out in `{path}` the fields that the API adds.", Report: true, Ignore: true,
	}),
	respelling(alike.LetterCase, "letter case", "an edit of a password or a path", respell),
	respelling(alike.Whitespace, "whitespace or line ends", "an edit of a file's contents", respell),
	respelling(alike.TrailingDot, "trailing dot", "a switch to a relative DNS name", respell),
	respelling(alike.NumberSpelling, "same number, spelled another way", "a release from 1.1 to 1.10", respell),
	respelling(alike.NumberAsString, "number against string", "a setting that was switched off", respell),
	respelling(alike.Duration, "same duration, spelled another way", "a number in another unit", respell),
	respelling(alike.Instant, "same time, spelled another way", "a change of a time zone that matters", respell),
	respelling(alike.Size, "same size in another unit", "a number in another unit", respell),
}

func respelling(kind alike.Kind, title, lookAlike string, advice Advice) Rule {
	return Rule{
		Cause: causeOf(kind), Title: title, LookAlike: lookAlike, Advice: advice,
		root: func(_ change, d *Difference) Judgement {
			switch refreshed := d.refreshed == evidence.Yes; {
			case d.Likeness.Kind != kind, refreshed && kind == alike.NumberAsString:
				return silent
			case refreshed:
				return suspect(document.AtRead, "The refresh brought what looks like the same value in another spelling.")
			case kind == alike.ServerAdded:
				return suspect("", "The prior value has fields that the configuration lacks, as if the API had added them.")
			default:
				return suspect("", "The prior and the planned value look like one value in two spellings.")
			}
		},
	}
}
