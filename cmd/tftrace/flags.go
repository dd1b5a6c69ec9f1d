package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// options holds the flags that several commands take. A flag of one command alone is in that command's file.
type options struct {
	format        report.Format
	output        string
	evidence      parser.Options
	report        report.Options
	failOn        []report.Verdict
	baseline      string
	binary        string
	pluginDir     string
	verbose       bool
	help, version bool
}

// The flags that go together.
var (
	evidenceFlags = []string{"plan", "lock", "previous-lock", "protocol-dir"}
	outputFlags   = []string{"format", "output", "show-values"}
	reportFlags   = slices.Concat(outputFlags, []string{"verbose", "unedited", "fail-on", "baseline", "update-baseline"})
)

// The words that --format and --fail-on take.
var (
	formats  = []report.Format{report.Table, report.Markdown, report.Comment, report.JSON}
	verdicts = []report.Verdict{
		report.Spurious, report.Suspect, report.KnockOn, report.Unknown, report.Drift, report.Real,
	}
)

// declare returns the flags of every command, since a flag may stand before the command's name.
func (o *options) declare() *pflag.FlagSet {
	flags := pflag.NewFlagSet("tftrace", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	flags.StringVar(&o.binary, "binary", "", "`PATH` of the terraform or tofu to run")
	flags.StringVar(&o.pluginDir, "plugin-dir", "", "take other provider versions from `DIR`, as init -plugin-dir does")
	flags.StringVar(&o.evidence.Plan, "plan", "", "`FILE` holding 'terraform show -json' of the same plan")
	flags.StringVar(&o.evidence.Lock, "lock", "", "the lock `FILE` (default: beside the log, else here)")
	flags.StringVar(&o.evidence.PreviousLock, "previous-lock", "", "the lock `FILE` from before an upgrade")
	flags.StringVar(&o.evidence.ProtocolDir, "protocol-dir", "", "the `DIR` that the dump files have moved to")
	flags.StringVar(&o.report.Provider, "provider", "", "only the changes of provider `NAME`")
	const formatUsage = "the report's `FORMAT`: table (the default), markdown, comment or json"
	flags.Func("format", formatUsage, func(name string) (err error) {
		o.format, err = oneOf(name, formats)
		return err
	})
	flags.StringVar(&o.output, "output", "", "write the report to `FILE`")
	flags.BoolVar(&o.report.ShowValues, "show-values", false, "print strings too, except those known to be secret")
	flags.BoolVar(&o.verbose, "verbose", false, "list every address and state, and the reasoning")
	flags.BoolVar(&o.report.Unedited, "unedited", false, "assume that nothing was edited since the last apply")
	flags.Func("fail-on", "exit 2 when a change has one of these `VERDICTS`: "+choices(verdicts), o.addFailOn)
	flags.StringVar(&o.baseline, "baseline", "", "skip the known noise that `FILE` lists")
	flags.BoolVar(&o.report.UpdateBaseline, "update-baseline", false, "write the baseline from this plan")
	flags.BoolVar(&o.version, "version", false, "print the version")
	flags.BoolVarP(&o.help, "help", "h", false, "print this help")
	for _, c := range commands {
		if c.declare != nil {
			c.declare(flags)
		}
	}
	return flags
}

func (o *options) addFailOn(names string) error {
	for name := range strings.SplitSeq(names, ",") {
		verdict, err := oneOf(strings.TrimSpace(name), verdicts)
		if err != nil {
			return err
		}
		o.failOn = append(o.failOn, verdict)
	}
	return nil
}

func oneOf[Word ~string](name string, words []Word) (Word, error) {
	if !slices.Contains(words, Word(name)) {
		return "", fmt.Errorf("choose from %s", choices(words))
	}
	return Word(name), nil
}

func choices[Word ~string](words []Word) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(words), "[]"), " ", ", ")
}

// unusedBinaryHelp is the help of --binary in the commands that only read files.
const unusedBinaryHelp = "`PATH` is ignored, since reading files runs no Terraform"
