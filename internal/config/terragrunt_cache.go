package config

import (
	"crypto/sha1"
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tftrace/tftrace/internal/fspath"
)

// This file matches Terragrunt's units with the directories in which it runs Terraform for them:
// DOWNLOAD_DIR/<digest of the unit's path>/<digest of the source>/<the module's path within the source>.

// The names that Terragrunt gives its files.
const (
	UnitFileName = "terragrunt.hcl"
	CacheDirName = ".terragrunt-cache"
	// unitManifest lists what was copied from the unit, and lies in the working directory alone.
	unitManifest = ".terragrunt-module-manifest"
)

// unitFile returns the name of a directory's Terragrunt configuration, or "".
func unitFile(dir string) string {
	for _, name := range []string{UnitFileName + ".json", UnitFileName} {
		if fspath.IsRegular(filepath.Join(dir, name)) {
			return name
		}
	}
	return ""
}

// IsUnit reports whether a directory is a Terragrunt unit, and not the copy of one in a cache.
func IsUnit(dir string) bool {
	return unitFile(dir) != "" && !isThere(filepath.Join(dir, unitManifest))
}

func isThere(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsInCache reports whether a path leads through a directory with the cache's default name.
func IsInCache(path string) bool { return slices.Contains(pathElements(path), CacheDirName) }

func pathElements(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

// cacheKeys returns what a unit's directory in the cache may be called. The digest is of the path as Terragrunt saw it.
func cacheKeys(unit string) []string {
	paths := []string{filepath.Clean(unit)}
	if target, err := filepath.EvalSymlinks(unit); err == nil && target != paths[0] {
		paths = append(paths, target)
	}
	for i, path := range paths {
		digest := sha1.Sum([]byte(path))
		paths[i] = base64.RawURLEncoding.EncodeToString(digest[:])
	}
	return paths
}

// SourceDir returns the directory into which Terragrunt fetched the source of a unit's working directory, or "".
func SourceDir(unit, workingDir string) string {
	keys := cacheKeys(unit)
	for dir := workingDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if slices.Contains(keys, filepath.Base(filepath.Dir(dir))) {
			return dir
		}
	}
	return ""
}

// UnitOf returns the unit for which Terragrunt runs Terraform in dir, or "". Where the cache lies elsewhere than in the
// unit, that is looked for below each of the places.
func UnitOf(dir string, places ...string) string {
	beside, _, isInCache := strings.Cut(dir, string(filepath.Separator)+CacheDirName+string(filepath.Separator))
	if isInCache && SourceDir(beside, dir) != "" {
		return beside
	}
	if isThere(filepath.Join(dir, unitManifest)) {
		for _, place := range places {
			units := Units(place)
			if at := slices.IndexFunc(units, func(unit string) bool { return SourceDir(unit, dir) != "" }); at >= 0 {
				return units[at]
			}
		}
	}
	// Terragrunt reads a dependency's outputs in a temporary directory within its cache.
	if isInCache && IsUnit(beside) {
		return beside
	}
	return ""
}

// Units lists those in and below a directory.
func Units(top string) []string {
	var units []string
	for _, file := range TerragruntFilesBelow(top) {
		if dir := filepath.Dir(file); filepath.Base(file) == unitFile(dir) && IsUnit(dir) {
			units = append(units, dir)
		}
	}
	return units
}

// TerragruntFilesBelow lists the files in and below a directory that Terragrunt may read as configuration.
func TerragruntFilesBelow(top string) []string {
	var files []string
	fetched := []string{".git", ".terraform", CacheDirName, "node_modules"}
	// The separator has a link followed. A directory that cannot be listed holds nothing that this user could plan.
	_ = filepath.WalkDir(top+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && slices.Contains(fetched, entry.Name()):
			return filepath.SkipDir
		case !entry.IsDir() && IsTerragruntFile(path):
			files = append(files, path)
		}
		return nil
	})
	return files
}

// IsTerragruntFile goes by the name, as in root.hcl.
func IsTerragruntFile(path string) bool {
	return filepath.Ext(strings.TrimSuffix(path, ".json")) == ".hcl" && filepath.Base(path) != LockFileName
}

// WorkingDir returns the directory in which Terragrunt last ran Terraform for the unit, or "".
func (u *Unit) WorkingDir() string {
	if u.Cache == "" {
		return ""
	}
	return u.tree.Abs(u.Cache)
}

// findWorkingDir takes the latest, since a unit whose source has changed keeps the old one too.
func (u *Unit) findWorkingDir() string {
	downloads, isSet := lookupEnv(u.tree.env, "TG_DOWNLOAD_DIR")
	if !isSet {
		downloads, _ = lookupEnv(u.tree.env, "TERRAGRUNT_DOWNLOAD")
	}
	if written, isWritten := u.Setting("download_dir"); downloads == "" && isWritten {
		downloads, _ = u.tree.Text(written)
	}
	if downloads == "" {
		downloads = CacheDirName
	}
	var latest string
	var latestTime time.Time
	for _, key := range cacheKeys(u.tree.dir) {
		for _, file := range TerragruntFilesBelow(filepath.Join(u.tree.Abs(downloads), key)) {
			info, err := os.Stat(filepath.Join(filepath.Dir(file), unitManifest))
			if err == nil && info.ModTime().After(latestTime) {
				latest, latestTime = filepath.Dir(file), info.ModTime()
			}
		}
	}
	return latest
}
