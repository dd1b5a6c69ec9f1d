package parser

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/planfile"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// This file takes in a saved plan: one that is given in place of a log, or the one that a log's -out names.

// scan gives the scanner a log, or the plan if the file is a saved one.
func scan(scanner *tracelog.Scanner, log Log) error {
	buffered := bufio.NewReader(log.Reader)
	// An error comes again when the file is read.
	head, _ := buffered.Peek(buffered.Size())
	if !startsAsZip(gunzipped(bytes.NewReader(head), head)) {
		return scanner.Read(buffered, log.Path)
	}
	saved, err := planfile.Read(gunzipped(buffered, head))
	if err == nil {
		scanner.AddPlan(saved.Plan, log.Path)
	}
	return err
}

// gunzipped unpacks a file whose head is gzip's.
func gunzipped(file io.Reader, head []byte) io.Reader {
	if _, err := gzip.NewReader(bytes.NewReader(head)); err != nil {
		return file
	}
	unpacked, _ := gzip.NewReader(file) // its header has just been read without an error
	return unpacked
}

func startsAsZip(file io.Reader) bool {
	magic := make([]byte, len(planfile.Magic))
	_, err := io.ReadFull(file, magic)
	return err == nil && string(magic) == planfile.Magic
}

// addSavedPlan takes the plan that the run saved, unless a later one has overwritten it.
func (m *merged) addSavedPlan(options Options) {
	if m.log.Files.Plan == "" || m.log.Recording != nil || m.log.Interleaved || m.HasWholePlan() {
		return
	}
	var refusal string
	for _, file := range m.loggedFiles(m.log.Files.Plan, options) {
		saved, err := readSavedPlan(file.path)
		if err == nil && !m.saved(saved) {
			err = errors.New("it does not match the log, so a later plan may have replaced it")
		}
		if err == nil {
			m.addPlanJSON(saved.Plan, possiblyStale(m, saved.Plan))
			m.Use(evidence.SavedPlan, file.name)
			return
		}
		refusal = cmp.Or(refusal, fmt.Sprintf("The saved plan %s is not used: %v.", file.name, err))
	}
	if refusal != "" {
		m.Warn("%s", refusal)
	}
}

func readSavedPlan(path string) (*planfile.File, error) {
	if err := checkSize(path, planfile.MaxSize); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return planfile.Read(file)
}

// saved reports whether a file is provably the one that the run wrote: it has the run's time, state, -var values,
// version, actions and printed values.
func (m *merged) saved(file *planfile.File) bool {
	// A zip notes whole seconds, and the file is written just after the line that names it.
	const writing = 2 * time.Second
	began, saved := time.UnixMilli(int64(m.log.Began)), time.UnixMilli(int64(m.log.Files.PlanSaved))
	made := file.Began
	if made.IsZero() {
		made, began, saved = file.Written, saved, saved.Add(writing)
	}
	inTime := m.log.Began != 0 && !made.Before(began.Truncate(time.Second)) && !made.After(saved)
	sameState := m.log.Files.State == "" || m.State.Lineage == "" || m.State == file.State
	sameVariables := !slices.ContainsFunc(m.lastVariableOptions(), func(option evidence.VariableOption) bool {
		assigned, isString := file.Variables[option.Name]
		return isString && assigned != m.Variables[option.Name]
	})
	return inTime && sameState && sameVariables && samePlan(m, file.Plan)
}

// lastVariableOptions returns the -var arguments that no -var-file can override.
func (m *merged) lastVariableOptions() []evidence.VariableOption {
	for i, option := range slices.Backward(m.VariableOptions) {
		if option.File != "" {
			return m.VariableOptions[i+1:]
		}
	}
	return m.VariableOptions
}
