package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tftrace/tftrace/internal/compose"
	"github.com/tftrace/tftrace/internal/render"
	"github.com/tftrace/tftrace/internal/verdict"
	"github.com/tftrace/tftrace/parser"
)

// options holds the flags of every command.
type options struct {
	format              render.Format
	output              string
	evidence            parser.Options
	report              compose.Options
	failOn              []verdict.Verdict
	save, binary        string
	versions, pluginDir string
	help, version       bool
}

var (
	commonFlags   = []string{"format", "output", "show-values", "help", "version"}
	evidenceFlags = []string{"plan", "lock", "previous-lock", "protocol-dir"}
)

func (o *options) declare() *pflag.FlagSet {
	flags := pflag.NewFlagSet("tftrace", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	flags.StringVar(&o.versions, "versions", "", "the `VERSIONS` to try: a list A,B,C or a range A..B")
	flags.StringVar(&o.pluginDir, "plugin-dir", "", "take the versions from the local mirror in `DIR`")
	flags.StringVar(&o.binary, "binary", "", "`PATH` of the terraform or tofu to run")
	flags.StringVar(&o.save, "save", "", "keep the recording, which holds secrets, in `FILE`")
	flags.StringVar(&o.evidence.Plan, "plan", "", "`FILE` holding 'terraform show -json' of the same plan")
	flags.StringVar(&o.evidence.Lock, "lock", "", "the lock `FILE` (default: beside the log, else here)")
	flags.StringVar(&o.evidence.PreviousLock, "previous-lock", "", "the lock `FILE` from before an upgrade")
	flags.StringVar(&o.evidence.ProtocolDir, "protocol-dir", "", "the `DIR` that the dump files have moved to")
	flags.StringVar(&o.report.Provider, "provider", "", "only the changes of provider `NAME`")
	flags.Func("format", "the report's `FORMAT`: table (the default), markdown or json", func(name string) (err error) {
		o.format, err = oneOf(name, render.Formats)
		return err
	})
	flags.StringVar(&o.output, "output", "", "write the report to `FILE`")
	flags.BoolVar(&o.report.ShowValues, "show-values", false, "print strings too, except those known to be secret")
	flags.Func("fail-on", "exit 2 when a change has one of these `VERDICTS`: "+choices(verdict.All), o.addFailOn)
	flags.BoolVar(&o.version, "version", false, "print the version")
	flags.BoolVarP(&o.help, "help", "h", false, "print this help")
	return flags
}

func (o *options) addFailOn(names string) error {
	for name := range strings.SplitSeq(names, ",") {
		v, err := oneOf(strings.TrimSpace(name), verdict.All)
		if err != nil {
			return err
		}
		o.failOn = append(o.failOn, v)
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
