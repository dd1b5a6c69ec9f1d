package diagnose

import (
	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/evidence"
)

// This file holds the rules for one value in two spellings. How each kind is recognised is the comparer's business.

func causeOf(kind compare.Kind) document.Cause { return document.Cause(kind) }

// respell is the advice for most kinds. If the change was an edit after all, it undoes the edit, so it says so.
var respell = Advice{Text: "If you did not mean to change it, write `{path}` as the provider stores it{spelling}.", Report: true}

var respellings = []Rule{
	respelling(compare.JSONFormat, "same JSON, written another way", "an edit of a file whose very bytes matter", Advice{
		Text: "Build `{path}` with `jsonencode()`, which writes compact JSON with sorted keys, as most APIs do.", Report: true,
	}),
	respelling(compare.YAMLFormat, "same YAML, written another way", "an edit of a file whose very bytes matter", respell),
	respelling(compare.Order, "same elements in another order", "a new order of rules, arguments or DNS servers", Advice{
		Text: "If order has no meaning in `{path}`, sort it as the provider does.", Report: true,
	}),
	respelling(compare.ServerAdded, "fields that the API adds", "a field that you deleted, or that someone added", Advice{
		Text: "If you did not mean to remove them, spell out in `{path}` the fields that the API adds.", Report: true, Ignore: true,
	}),
	respelling(compare.LetterCase, "letter case", "an edit of a password or a path", respell),
	respelling(compare.Whitespace, "whitespace or line ends", "an edit of a file's contents", respell),
	respelling(compare.TrailingDot, "trailing dot", "a switch to a relative DNS name", respell),
	respelling(compare.NumberSpelling, "same number, spelled another way", "a release from 1.1 to 1.10", respell),
	respelling(compare.NumberAsString, "number against string", "a setting that was switched off", respell),
	respelling(compare.Duration, "same duration, spelled another way", "a number in another unit", respell),
	respelling(compare.Instant, "same time, spelled another way", "a change of a time zone that matters", respell),
	respelling(compare.Size, "same size in another unit", "a number in another unit", respell),
}

func respelling(kind compare.Kind, title, lookAlike string, advice Advice) Rule {
	return Rule{
		Cause: causeOf(kind), Title: title, LookAlike: lookAlike, Advice: advice,
		root: func(_ change, d *Difference) Judgement {
			switch refreshed := d.refreshed == evidence.Yes; {
			case d.Likeness.Kind != kind, refreshed && kind == compare.NumberAsString:
				return silent
			case refreshed:
				return suspect(document.AtRead, "The refresh brought what looks like the same value in another spelling.")
			case kind == compare.ServerAdded:
				return suspect("", "The prior value has fields that the configuration lacks, as if the API had added them.")
			default:
				return suspect("", "The prior and the planned value look like one value in two spellings.")
			}
		},
	}
}
