package main

import (
	"fmt"
	"os"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// runShim is tftrace under the name terraform or tofu, as `tftrace run` has a command find it.
// It returns the real program's status.
func runShim(shim *terraform.Shim, commandLine []string) (status int, err error) {
	cwd, cwdErr := os.Getwd()
	if apply := terraform.ParseApply(shim.Program, cwd, os.Environ(), commandLine); apply != nil && cwdErr == nil {
		return passApplyOn(shim, apply, commandLine)
	}
	args, plans := terraform.PlanArguments(commandLine)
	// Terraform refuses malformed arguments in its own words.
	if _, malformed := terraform.ParseArgs(args, os.Environ()); !plans || malformed != nil || cwdErr != nil {
		return shim.PassThrough(commandLine)
	}
	plan, err := terraform.NewInvocation(shim.Program, cwd, os.Environ(), args)
	if err != nil {
		return 0, err
	}
	ctx, stop := interruptible()
	defer stop()
	result := recorder.Collection(shim.Recordings).Intercept(ctx, plan)
	switch {
	case result.Ran:
		fmt.Print(result.ClosingNote)
		return result.Status, nil
	case ctx.Err() != nil:
		return exitInterrupted, nil
	}
	// What stopped the recorder, such as a missing provider, is for Terraform to report.
	if !plan.HasReadPipes() {
		stop()
		return shim.PassThrough(commandLine)
	}
	process := plan.PlanCommand(ctx)
	process.Stdin, process.Stdout, process.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := process.Run(); process.ProcessState == nil {
		return 0, err
	}
	return terraform.ExitStatus(process.ProcessState), nil
}

// passApplyOn runs the user's apply as it was asked for. If it is of a recorded plan, it notes what came of it.
func passApplyOn(shim *terraform.Shim, apply *terraform.Apply, commandLine []string) (status int, err error) {
	plan := recorder.Collection(shim.Recordings).PlanAppliedBy(apply)
	if plan == nil {
		return shim.PassThrough(commandLine)
	}
	return shim.Watch(commandLine, func(status int) {
		ctx, stop := interruptible()
		defer stop()
		plan.Ended(ctx, status)
	})
}
