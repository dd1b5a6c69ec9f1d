package experiment

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// This file grows a mirror's tree. Each entry starts as a link to its original, and is then opened or copied.
// Every path here is the original's, and absolute.

// The budget of one mirror. What lies beyond it stays a link.
const (
	maxCopiedFiles = 20_000
	maxCopiedBytes = 512 << 20
)

// neverCopied are folders that are large, and that no plan writes in. Its own data directory is copied by name.
var neverCopied = []string{".git", terraform.DefaultDataDir, ".terragrunt-cache"}

// open makes dir and all above it real folders of the mirror, so that a write in it reaches none of the user's files.
func (m *Mirror) open(dir string) error {
	parent := filepath.Dir(dir)
	if parent == dir {
		if entries, _ := os.ReadDir(m.Root); len(entries) > 0 {
			return nil
		}
		return m.linkEntries(dir)
	}
	if err := m.open(parent); err != nil {
		return err
	}
	return m.openLast(dir)
}

// openLast is open for a folder whose parent is open.
func (m *Mirror) openLast(dir string) error {
	place := m.path(dir)
	if info, err := os.Lstat(place); err == nil && info.IsDir() {
		return nil
	}
	if err := os.RemoveAll(place); err != nil {
		return err
	}
	if err := os.Mkdir(place, 0o700); err != nil {
		return err
	}
	return m.linkEntries(dir)
}

// linkEntries passes over a folder that is missing or cannot be listed: the mirror then has only what is opened in it.
func (m *Mirror) linkEntries(dir string) error {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		original := filepath.Join(dir, entry.Name())
		target := original
		// One of the user's own links keeps its target, so that a relative one leads to the mirror's file.
		if own, err := os.Readlink(original); err == nil {
			target = own
		}
		if err := os.Symlink(target, m.path(original)); err != nil {
			return err
		}
	}
	return nil
}

// clear takes a file or folder out of the mirror, and leaves its place safe to write in.
func (m *Mirror) clear(path string) error {
	if err := m.open(filepath.Dir(path)); err != nil {
		return err
	}
	return os.RemoveAll(m.path(path))
}

// copyTrees goes level by level, so that one huge folder cannot use up the budget before the others have begun.
func (m *Mirror) copyTrees(tops []string) error {
	for _, top := range tops {
		if err := m.open(top); err != nil {
			return err
		}
	}
	// Packages of providers are large, and Terraform checks them against their hashes.
	seen := map[string]bool{m.Root: true, filepath.Join(m.dataDir, "providers"): true}
	for queue := slices.Clone(tops); len(queue) > 0 && m.copied.files < maxCopiedFiles; queue = queue[1:] {
		dir := queue[0]
		if seen[dir] {
			continue
		}
		seen[dir] = true
		below, err := m.copyFolder(dir)
		if err != nil {
			return err
		}
		queue = append(queue, below...)
	}
	return nil
}

// copyFolder copies the files of one folder, and returns the folders in it.
func (m *Mirror) copyFolder(dir string) ([]string, error) {
	if err := m.openLast(dir); err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(dir)
	m.copied.files += int64(len(entries))
	var below []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() && !slices.Contains(neverCopied, entry.Name()) {
			below = append(below, path)
		}
		if entry.Type() == fs.ModeSymlink {
			if err := m.redirect(path); err != nil {
				return nil, err
			}
		}
		// A state holds secrets, and a plan only reads it. The data directory's file of that name is the backend's settings.
		onlyRead := isStateFile(path) && dir != m.dataDir
		if !entry.Type().IsRegular() || onlyRead {
			continue
		}
		if err := m.copyFile(path, entry); err != nil {
			return nil, err
		}
	}
	return below, nil
}

// redirect turns a link with an absolute target to the mirror's counterpart of that. It passes over any other file.
func (m *Mirror) redirect(path string) error {
	place := m.path(path)
	target, _ := os.Readlink(place)
	if !filepath.IsAbs(target) {
		return nil
	}
	own := m.path(physical(target))
	// The mirror lacks what lies in a folder that cannot be listed.
	if _, err := os.Stat(filepath.Dir(own)); err == nil {
		return cmp.Or(os.Remove(place), os.Symlink(own, place))
	}
	return nil
}

func isStateFile(path string) bool {
	return strings.HasSuffix(path, ".tfstate") || strings.HasSuffix(path, ".tfstate.backup")
}

// copyFile keeps the mode and the time, which an archive of the file would hold. What cannot be read stays a link.
func (m *Mirror) copyFile(path string, entry fs.DirEntry) error {
	info, infoErr := entry.Info()
	source, openErr := os.Open(path)
	if openErr == nil {
		defer source.Close()
	}
	affordable := infoErr == nil && m.copied.bytes+info.Size() <= maxCopiedBytes
	if openErr == nil && affordable {
		m.copied.bytes += info.Size()
		return replaceFile(m.path(path), source, info)
	}
	return nil
}

func replaceFile(path string, content io.Reader, like fs.FileInfo) error {
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return cmp.Or(err, file.Close(), os.Chmod(path, like.Mode().Perm()), os.Chtimes(path, like.ModTime(), like.ModTime()))
}
