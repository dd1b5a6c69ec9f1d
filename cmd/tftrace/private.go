package main

import (
	"io"
	"os"
	"path/filepath"
)

// privateFile is a file that only its owner can read, and that takes its name only once it is whole.
type privateFile struct {
	io.Writer
	keep    func() error
	discard func()
}

// createPrivate returns a file that goes nowhere for an empty path.
func createPrivate(path string) (privateFile, error) {
	if path == "" {
		return privateFile{io.Discard, func() error { return nil }, func() {}}, nil
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// A pipe or a device is written to, never replaced.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		return privateFile{file, file.Close, func() { file.Close() }}, err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.partial")
	keep := func() error {
		if err := file.Close(); err != nil {
			return err
		}
		return os.Rename(file.Name(), path)
	}
	discard := func() {
		file.Close()
		_ = os.Remove(file.Name())
	}
	return privateFile{file, keep, discard}, err
}
