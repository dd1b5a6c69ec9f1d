package main

import (
	"cmp"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// privateFile takes its name only once it is whole, so that a failed write leaves the old file as it was.
type privateFile struct {
	io.Writer
	keep    func() error
	discard func()
}

// createPrivate returns a file that only its owner can read, or one that goes nowhere for an empty path.
func createPrivate(path string) (privateFile, error) {
	if path == "" {
		return privateFile{io.Discard, func() error { return nil }, func() {}}, nil
	}
	return createPending(path, 0o600)
}

// replaceFile is os.WriteFile, but a full disk leaves the old content in place.
func replaceFile(path string, content []byte) error {
	old, statErr := os.Stat(path)
	if statErr == nil && old.Mode().IsRegular() {
		// A rename would replace a read-only file too.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		file.Close()
	}
	mode := fs.FileMode(0o666)
	if statErr == nil {
		mode = old.Mode().Perm()
	}
	file, err := createPending(path, mode)
	if err != nil {
		return err
	}
	defer file.discard()
	if _, err := file.Write(content); err != nil {
		return err
	}
	return file.keep()
}

func createPending(path string, mode fs.FileMode) (privateFile, error) {
	// A pipe, a device, /dev/stdout or a link to a file that is yet to be made is written to, never replaced.
	info, err := os.Stat(path)
	_, linkErr := os.Lstat(path)
	isDescriptor := strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")
	if isDescriptor || (err == nil && !info.Mode().IsRegular()) || (err != nil && linkErr == nil) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, mode)
		return privateFile{file, file.Close, func() { file.Close() }}, err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	file, err := os.OpenFile(path+"."+rand.Text()[:8]+".partial", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	keep := func() error {
		if err := cmp.Or(file.Sync(), file.Close()); err != nil {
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
