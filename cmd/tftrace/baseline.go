package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report"
)

// readBaseline runs before any plan. An update reads the file too, and so overwrites nothing but a baseline.
func (call *invocation) readBaseline() error {
	updates := call.report.UpdateBaseline
	if call.baseline == "" {
		if updates {
			return errors.New("--update-baseline needs the file to write: add --baseline FILE")
		}
		return nil
	}
	if updates {
		if err := checkOutput("--update-baseline", call.baseline, call.evidenceFiles()); err != nil {
			return err
		}
	}
	file, err := os.Open(call.baseline)
	switch {
	case errors.Is(err, fs.ErrNotExist) && updates:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the baseline %s does not exist; --update-baseline writes it", call.baseline)
	case err != nil:
		return fmt.Errorf("cannot read the baseline: %w", err)
	}
	defer file.Close()
	call.report.Baseline, err = report.ReadBaseline(file)
	if err != nil {
		return fmt.Errorf("cannot use %s as the baseline: %w", call.baseline, err)
	}
	return nil
}

func (call *invocation) updateBaseline(built *report.Report) error {
	if !call.report.UpdateBaseline {
		return nil
	}
	var whole bytes.Buffer
	if err := built.WriteBaseline(&whole); err != nil {
		return fmt.Errorf("the baseline %s is left as it was: %w", call.baseline, err)
	}
	if err := replaceFile(call.baseline, whole.Bytes()); err != nil {
		return fmt.Errorf("cannot write the baseline: %w", err)
	}
	fmt.Fprintf(os.Stderr, "Wrote the baseline %s.\n", text.Escape(call.baseline))
	return nil
}
