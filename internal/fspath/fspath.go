// Package fspath answers what path/filepath leaves open: where a path leads, and what lies there.
package fspath

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Real makes a path absolute, and resolves the links in as much of it as exists.
func Real(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// From returns an absolute path cleaned, and joins any other to dir. It resolves no link.
func From(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// IsWithin reports whether path is dir or lies below it. It resolves no link.
func IsWithin(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// RepositoryOf returns the top of the git work tree that holds a directory, or "". It needs no git.
func RepositoryOf(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}

// IsRegular reports whether a path leads to a regular file. Opening a pipe would block, or take what Terraform needs.
func IsRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// ReadRegular returns the content of a regular file of at most limit bytes, and fs.ErrInvalid for any other path.
func ReadRegular(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil, fs.ErrInvalid
	}
	return os.ReadFile(path)
}
