// Package recorder runs a real plan with every provider behind a proxy, and writes what crosses it into a trace log.
package recorder

import (
	"context"
	"errors"
	"io"

	"github.com/hashicorp/go-hclog"

	"github.com/tftrace/tftrace/internal/address"
)

// Swap runs another executable in place of a provider's installed one.
type Swap struct {
	Provider            address.Provider
	Version, Executable string
}

// Options say which plan to record.
type Options struct {
	// Binary is the program to run. Empty means terraform, else tofu, on PATH.
	Binary string
	// Args are the arguments of `terraform plan`. They may include -chdir=DIR.
	Args []string
	Swap *Swap
	// Progress is told how many resources have been planned. Its calls never overlap.
	Progress func(done int)
	// Stderr gets what the user should see while the plan runs.
	Stderr io.Writer
	Logger hclog.Logger
}

// Record runs the plan and writes its recording to log.
func Record(ctx context.Context, options Options, log io.Writer) error {
	return errors.ErrUnsupported
}
