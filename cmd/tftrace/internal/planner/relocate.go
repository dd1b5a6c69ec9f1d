package planner

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// This file hides the copy's path from a plan. Every value holds the user's paths, so md5(abspath(path.root)) is
// what it is in their own plan. A path is turned to the copy only where it is used: by a function such as file(),
// whose call config.Location rewrites, or by a data source, whose request the recorder shows to ToCopy.

func (c *tempCopy) location() config.Location {
	location := config.Location{
		Root: c.root, Dir: c.dir(), UsersDir: c.original, UsersCwd: c.work.Cwd,
		HasAbsoluteModules: slices.ContainsFunc(config.InstalledModules(c.path(c.dataDir)), filepath.IsAbs),
	}
	// Until it changes directory, a Go program takes its own from PWD, links included.
	if fspath.Real(c.work.Cwd) == c.original {
		location.UsersDir = c.work.Cwd
	}
	return location
}

// outwardPath finds, in a program's argument, which may be a shell command, a path that may lead out of the copy.
var outwardPath = regexp.MustCompile(`(?:\b[A-Za-z]:|\B\.\.|\B)[/\\][^\s"'<>|;&:,)]+`)

// ToCopy returns what a provider is given for a string in an argument, so that it reads and writes the copy's files.
func (c *tempCopy) ToCopy(typeName, argument, text string) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch use := config.PathUseOf(typeName, argument); {
	case text == "" || use == config.NoPath:
		return text, nil
	case use == config.WrittenPath:
		return c.writable(fspath.From(c.original, text))
	case use == config.ReadPath:
		return c.inRepository(text), c.copyForReading(fspath.From(c.original, text))
	case c.inRepository(text) != text:
		return c.inRepository(text), nil
	}
	var failure error
	moved := outwardPath.ReplaceAllStringFunc(text, func(path string) string {
		given, err := c.forProgram(path)
		failure = cmp.Or(failure, err)
		return given
	})
	return moved, failure
}

// forProgram gives the copy a file of its own for a path that a program may read or write, as in `zip /tmp/app.zip`.
// It leaves alone what is more likely to be run, or to be no file at all: /bin/sh, /dev/null, /prod/db/password.
func (c *tempCopy) forProgram(path string) (string, error) {
	resolved := fspath.Real(fspath.From(c.original, path))
	if fspath.IsWithin(resolved, c.repository) {
		return c.inRepository(path), nil
	}
	parent := filepath.Dir(resolved)
	info, _ := os.Stat(resolved)
	isNew := info == nil && exists(parent) && parent != filepath.Dir(parent)
	isData := info != nil && info.Mode().IsRegular() && info.Mode().Perm()&0o111 == 0
	isOfSystem := slices.ContainsFunc([]string{"/dev", "/proc", "/sys"}, func(dir string) bool {
		return fspath.IsWithin(path, dir) || fspath.IsWithin(resolved, dir)
	})
	if isOfSystem || (!isNew && !isData) {
		return path, nil
	}
	if err := c.open(parent); err != nil {
		return "", err
	}
	left := wholeBudget
	_, err := c.copyEntry(resolved, &left)
	if filepath.IsAbs(path) {
		path = c.path(resolved)
	}
	return path, err
}

// FromCopy returns what Terraform is given for a string that a provider has answered.
func (c *tempCopy) FromCopy(text string) string { return c.withoutRoot(text) }

// writable returns the place of a path in the copy, with no link on the way that leads out of it.
func (c *tempCopy) writable(path string) (string, error) {
	resolved := c.withoutRoot(fspath.Real(c.path(path)))
	if err := c.open(filepath.Dir(resolved)); err != nil {
		return "", err
	}
	place := c.path(resolved)
	if _, notLink := os.Readlink(place); notLink == nil {
		return place, os.Remove(place)
	}
	return place, nil
}

// copyForReading copies a directory that the budget left as a link, since an archive of links is another archive.
func (c *tempCopy) copyForReading(path string) error {
	resolved := c.withoutRoot(fspath.Real(c.path(path)))
	if info, _ := os.Stat(c.path(resolved)); info == nil || !info.IsDir() || !fspath.IsWithin(resolved, c.repository) {
		return nil
	}
	_, err := c.copyTrees([]string{resolved}, budget{files: wholeBudget.files, bytes: wholeBudget.bytes})
	return err
}

// inRepository turns the absolute path of a file in the repository to the copy, and returns any other text as it is.
// In a repository at /app, "/app/db/password" is more likely the name of a parameter than of a file to be written.
func (c *tempCopy) inRepository(text string) string {
	if !filepath.IsAbs(text) {
		return text
	}
	path := fspath.Real(text)
	mayBeNewFile := exists(filepath.Dir(path)) && (filepath.Ext(path) != "" || filepath.Dir(c.repository) != "/")
	if fspath.IsWithin(path, c.repository) && (exists(path) || exists(c.path(path)) || mayBeNewFile) {
		return c.path(path)
	}
	return text
}
