package main

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/parser"
)

// decodeSavedPlan puts a saved plan's JSON in its place, and leaves any other file as it is.
func (call *invocation) decodeSavedPlan(log parser.Log) (parser.Log, error) {
	buffered := bufio.NewReader(log.Reader)
	log.Reader = buffered
	// An error comes again when the file is read.
	head, _ := buffered.Peek(buffered.Size())
	if !startsAsZip(gunzipped(bytes.NewReader(head), head)) {
		return log, nil
	}
	failure := func(err error) error { return fmt.Errorf("cannot read %s: %w", cmp.Or(log.Path, "the input"), err) }
	saved, err := terraform.ReadSavedPlan(gunzipped(buffered, head))
	if err != nil {
		return log, failure(err)
	}
	ctx, stop := interruptible()
	defer stop()
	text, dir, err := saved.JSON(ctx, call.terraform, filepath.Dir(log.Path), ".")
	if err != nil {
		return log, failure(err)
	}
	// The lock file that counts is that of the directory which could decode the plan.
	path := filepath.Join(dir, filepath.Base(cmp.Or(log.Path, "tfplan")))
	return parser.Log{Reader: bytes.NewReader(text), Path: path}, nil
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
	magic := make([]byte, len(terraform.SavedPlanMagic))
	_, err := io.ReadFull(file, magic)
	return err == nil && string(magic) == terraform.SavedPlanMagic
}
