package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A listing describes things by name, so that two of them can be compared.
type listing map[string]string

// listFiles describes everything below dir by its mode and a digest of its content, or a link's target.
func listFiles(dir string) (listing, error) {
	found := listing{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var content string
		switch {
		case entry.Type().IsRegular():
			var data []byte
			data, err = os.ReadFile(path)
			content = fmt.Sprintf("%.6x", sha256.Sum256(data))
		case entry.Type() == fs.ModeSymlink:
			content, err = os.Readlink(path)
		}
		found["."+strings.TrimPrefix(path, dir)] = info.Mode().String() + " " + content
		return err
	})
	return found, err
}

// differences returns the names that only one listing has, or that the two describe differently.
func (l listing) differences(other listing) []string {
	both := maps.Clone(l)
	maps.Copy(both, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(name string) bool { return l[name] == other[name] })
}
