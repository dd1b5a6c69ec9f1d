package main

import (
	"fmt"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// standIn is tftrace under the name terraform or tofu, as `tftrace run` has a command find it. It returns the real program's status.
func standIn(shim *terraform.Shim, commandLine []string) (status int, err error) {
	args, plans := terraform.PlanArguments(commandLine)
	if !plans {
		return shim.PassThrough(commandLine)
	}
	invocation, err := newInvocation(shim.Program, args)
	if err != nil {
		return shim.PassThrough(commandLine)
	}
	ctx, stop := interruptible()
	plan := recorder.Collection(shim.Recordings).Intercept(ctx, invocation)
	interrupted := ctx.Err() != nil
	stop()
	switch {
	case plan.Ran:
		fmt.Print(plan.Epilogue)
		return plan.Status, nil
	case interrupted:
		return exitInterrupted, nil
	default:
		// What stopped the recorder, such as a missing provider, is for Terraform to judge and to word.
		return shim.PassThrough(commandLine)
	}
}
