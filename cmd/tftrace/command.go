package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/pflag"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser"
)

// command is one way to run tftrace.
type command struct {
	// name is empty for the main job.
	name string
	// synopsis is the command's entry in the main help, where position orders the entries.
	synopsis string
	position int
	// about and examples are the command's own help.
	about, examples string
	// flags names the flags that the command takes besides --version and --help, in the order of its help.
	flags []string
	// flagHelp replaces the help of a shared flag that does less in this command.
	flagHelp map[string]string
	// declare adds the flags that no other command takes, if there are any.
	declare func(*pflag.FlagSet)
	// writes names those of its flags whose value is a file that it writes.
	writes []string
	// runsPlan is set when the arguments after -- are Terraform's, and runsCommand when they are a whole command.
	runsPlan, runsCommand bool
	run                   func(*invocation) error
}

// commands are the named commands, ordered by position.
var commands []command

// register adds a command. Each command's file calls it from init.
func register(c command) {
	commands = append(commands, c)
	slices.SortStableFunc(commands, func(a, b command) int { return cmp.Compare(a.position, b.position) })
}

// invocation is a parsed command line.
type invocation struct {
	options
	// operands follow the command's name, and planArgs or command the --.
	operands, planArgs, command []string
	usage                       func(io.Writer)
	logger                      hclog.Logger
	// terraform is the plan that --binary and planArgs describe.
	terraform terraform.Invocation
	// history holds the logs that come before the plan which a command records.
	history []parser.Log
	// secrets are the values of the sensitive variables, as far as they are known yet.
	secrets []string
	// sharesTerminal is set for the plan of a unit, which runs while Terragrunt does.
	sharesTerminal bool
}

func (call *invocation) run(args []string) error {
	flags := call.declare()
	err := flags.Parse(args)
	chosen := call.takeOperands(flags)
	call.usage = func(w io.Writer) { chosen.printHelp(w, flags) }
	if err := cmp.Or(err, chosen.refuseOtherFlags(flags)); err != nil {
		return chosen.misuse(err)
	}
	switch {
	case call.help:
		call.usage(os.Stdout)
		return nil
	case call.version:
		_, err := fmt.Println("tftrace", version)
		return err
	}
	if err := call.checkOutputs(flags, chosen.writes); err != nil {
		return err
	}
	if err := call.readBaseline(); err != nil {
		return err
	}
	cwd, err := os.Getwd()
	if err != nil {
		return err
	}
	call.terraform = terraform.Invocation{Binary: call.binary, Cwd: cwd, Env: os.Environ()}
	if chosen.runsPlan {
		if call.terraform, err = terraform.NewInvocation(call.binary, cwd, os.Environ(), call.planArgs); err != nil {
			return err
		}
		if call.terraform, err = call.terraform.ThroughTerragrunt(call.binary, planFlags.all); err != nil {
			return err
		}
		call.secrets = call.terraform.Secrets()
	} else if !chosen.runsCommand {
		collectLessOften()
	}
	return chosen.run(call)
}

// takeOperands finds the command, which may stand before or after the flags.
func (call *invocation) takeOperands(flags *pflag.FlagSet) command {
	chosen := diagnoseCommand()
	args, dash := flags.Args(), flags.ArgsLenAtDash()
	if dash < 0 {
		dash = len(args)
	}
	isNamed := func(c command) bool { return dash > 0 && c.name == args[0] }
	if i := slices.IndexFunc(commands, isNamed); i >= 0 {
		chosen = commands[i]
		args, dash = args[1:], dash-1
	}
	call.operands = args
	if chosen.runsPlan {
		call.operands, call.planArgs = args[:dash], args[dash:]
	}
	if chosen.runsCommand {
		call.operands, call.command = args[:dash], args[dash:]
	}
	return chosen
}

func (c command) title() string { return strings.TrimSpace("tftrace " + c.name) }

func (c command) allFlags() []string { return slices.Concat(c.flags, []string{"version", "help"}) }

func (c command) refuseOtherFlags(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains(c.allFlags(), flag.Name) {
			err = fmt.Errorf("`%s` takes no --%s; it is for %s", c.title(), flag.Name, commandsTaking(flag.Name))
		}
	})
	return err
}

func commandsTaking(flag string) string {
	var titles []string
	for _, c := range slices.Concat([]command{diagnoseCommand()}, commands) {
		if slices.Contains(c.flags, flag) {
			titles = append(titles, "`"+c.title()+"`")
		}
	}
	return text.Series(titles)
}

func (c command) misuse(err error) error {
	if c.runsPlan {
		return fmt.Errorf("%w\nTerraform's own arguments go after --. See `%s --help`", err, c.title())
	}
	if c.runsCommand {
		return fmt.Errorf("%w\nThe command to run goes after --. See `%s --help`", err, c.title())
	}
	return fmt.Errorf("%w\nSee `%s --help`", err, c.title())
}

func (c command) printHelp(w io.Writer, all *pflag.FlagSet) {
	own := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	own.SortFlags = false
	for _, name := range c.allFlags() {
		flag := *all.Lookup(name)
		flag.Usage = cmp.Or(c.flagHelp[name], flag.Usage)
		own.AddFlag(&flag)
	}
	fmt.Fprintf(w, "%s\nExamples:\n%s\nFlags:\n%s", c.about, c.examples, own.FlagUsagesWrapped(80))
}

func newLogger() hclog.Logger {
	level := hclog.LevelFromString(os.Getenv("TFTRACE_LOG"))
	if level == hclog.NoLevel {
		return hclog.NewNullLogger()
	}
	return hclog.New(&hclog.LoggerOptions{Name: "tftrace", Level: level})
}
