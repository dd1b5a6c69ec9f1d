package planner

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// This file grows the copy's tree. Each entry starts as a link to its original, and is then opened or copied.
// Every path here is the original's, and absolute.

// budget is how much may still be copied. What lies beyond it stays a link.
type budget struct {
	files, bytes int64
	// followsLinks also copies what the user's own links lead to.
	followsLinks bool
	// isSpent is set once something has stayed a link.
	isSpent bool
}

var (
	usualBudget = budget{files: 20_000, bytes: 512 << 20}
	wholeBudget = budget{files: 500_000, bytes: 8 << 30, followsLinks: true}
)

// neverCopied are directories that are large, and that no plan writes in. The data directory is copied by name.
var neverCopied = []string{".git", terraform.DefaultDataDir, config.CacheDirName}

// copyAll leaves no link to write through, for a caller that runs a program, which may write any file.
func (c *tempCopy) copyAll(caller string) error {
	if c.isWhole {
		return nil
	}
	isSpent, err := c.copyTrees(c.trees(), wholeBudget)
	if isSpent {
		return fmt.Errorf("%s runs a program, which may write any file, and %s is too large to copy whole: "+
			"the limit is %d files and %d GB", caller, c.repository, wholeBudget.files, wholeBudget.bytes>>30)
	}
	c.isWhole = err == nil
	return err
}

// open makes dir and all above it real directories of the copy, so that a write in it reaches none of the user's files.
func (c *tempCopy) open(dir string) error {
	parent := filepath.Dir(dir)
	if parent == dir {
		return nil
	}
	if err := c.open(parent); err != nil {
		return err
	}
	return c.openLast(dir)
}

// openLast is open for a directory whose parent is open.
func (c *tempCopy) openLast(dir string) error {
	place := c.path(dir)
	if info, err := os.Lstat(place); err == nil && info.IsDir() {
		return nil
	}
	if err := os.RemoveAll(place); err != nil {
		return err
	}
	if err := os.Mkdir(place, 0o700); err != nil {
		return err
	}
	return c.linkEntries(dir)
}

// linkEntries skips a directory that is missing or cannot be listed: the copy then has only what is opened in it.
func (c *tempCopy) linkEntries(dir string) error {
	entries, _ := os.ReadDir(dir)
	var usersLinks []string
	for _, entry := range entries {
		original := filepath.Join(dir, entry.Name())
		target := original
		// One of the user's own links keeps its target, so that a relative one leads to the copy's file.
		if own, err := os.Readlink(original); err == nil {
			target, usersLinks = own, append(usersLinks, original)
		}
		if err := os.Symlink(target, c.path(original)); err != nil {
			return err
		}
	}
	for _, link := range usersLinks {
		if err := c.redirect(link); err != nil {
			return err
		}
	}
	return nil
}

// redirect turns a link with an absolute target to the copy's counterpart of that. It skips any other file.
func (c *tempCopy) redirect(path string) error {
	place := c.path(path)
	target, _ := os.Readlink(place)
	if !filepath.IsAbs(target) {
		return nil
	}
	target = fspath.Real(target)
	// The copy lacks what lies in a directory that cannot be listed. A loop of links leads nowhere.
	isReachable := fspath.IsWithin(target, c.repository) || exists(filepath.Dir(c.path(target)))
	if !isReachable || target == path {
		return nil
	}
	return cmp.Or(os.Remove(place), os.Symlink(c.path(target), place))
}

// clear takes a file or directory out of the copy, and leaves its place safe to write in.
func (c *tempCopy) clear(path string) error {
	if err := c.open(filepath.Dir(path)); err != nil {
		return err
	}
	return os.RemoveAll(c.path(path))
}

// copyTrees goes level by level, so that one huge directory cannot use up the budget before the others have begun.
// It leaves alone what has been copied, changed or removed.
func (c *tempCopy) copyTrees(tops []string, left budget) (isSpent bool, err error) {
	var queue []string
	for _, top := range tops {
		if c.isRevision && !exists(c.path(top)) {
			continue
		}
		if err := c.open(top); err != nil {
			return false, err
		}
		queue = append(queue, top)
	}
	// Packages of providers are large, and Terraform checks them against their hashes.
	seen := map[string]bool{c.temp: true, filepath.Join(c.dataDir, "providers"): true}
	for ; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		if seen[dir] {
			continue
		}
		if left.files <= 0 {
			return true, nil
		}
		seen[dir] = true
		below, err := c.copyDir(dir, &left)
		if err != nil {
			return false, err
		}
		queue = append(queue, below...)
	}
	return left.isSpent, nil
}

// copyDir copies the files of one directory, and returns the directories to go on with.
func (c *tempCopy) copyDir(dir string, left *budget) ([]string, error) {
	if err := c.openLast(dir); err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(c.path(dir))
	left.files -= int64(len(entries))
	var below []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if slices.Contains(neverCopied, entry.Name()) {
			continue
		}
		if entry.Type() == fs.ModeSymlink && !c.isLinked(path) && left.followsLinks {
			// This is one of the user's own links. The real path is the original's only while that is not copied.
			if path = fspath.Real(c.path(path)); fspath.IsWithin(path, c.root) || !exists(path) {
				continue
			}
			if err := c.open(filepath.Dir(path)); err != nil {
				return nil, err
			}
		}
		isDir, err := c.copyEntry(path, left)
		if err != nil {
			return nil, err
		}
		if isDir || entry.IsDir() {
			below = append(below, path)
		}
	}
	return below, nil
}

// isLinked reports whether the copy has a link to the original in its place.
func (c *tempCopy) isLinked(path string) bool {
	target, _ := os.Readlink(c.path(path))
	return target == path
}

// copyEntry copies a file that is linked, with its mode and its time, which an archive of it would hold.
// What cannot be read stays a link, and so does a directory.
func (c *tempCopy) copyEntry(path string, left *budget) (isDir bool, err error) {
	info, statErr := os.Lstat(path)
	// A state holds secrets, and a plan only reads it. That in the data directory has the backend's settings.
	isState := isStateFile(path) && filepath.Dir(path) != c.dataDir
	switch {
	case statErr != nil || !c.isLinked(path):
	case isState || !info.Mode().IsRegular():
		isDir = info.IsDir()
	case info.Size() > left.bytes:
		left.isSpent = true
	default:
		if source, openErr := os.Open(path); openErr == nil {
			defer source.Close()
			left.bytes -= info.Size()
			err = replaceFile(c.path(path), source, info)
		}
	}
	return isDir, err
}

func isStateFile(path string) bool {
	return strings.HasSuffix(path, ".tfstate") || strings.HasSuffix(path, ".tfstate.backup")
}

func replaceFile(path string, content io.Reader, like fs.FileInfo) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	modified := like.ModTime()
	return cmp.Or(err, file.Close(), os.Chmod(path, like.Mode().Perm()), os.Chtimes(path, modified, modified))
}
