package terraform

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
)

// Platform is this machine, as provider packages name it.
const Platform = runtime.GOOS + "_" + runtime.GOARCH

// checkedPackage has matched a hash. Terragrunt's units often link to one large package, which is then hashed once.
type checkedPackage struct{ dir, hash string }

// Executable returns the locked version of a provider, once its package has matched the lock file's hashes.
// Terraform skips that check for a provider that it does not start itself.
// The error is fs.ErrNotExist when the provider is not installed.
func (w *WorkingDir) Executable(provider address.Provider) (string, error) {
	lock := w.Locks[provider]
	packages := filepath.Join(w.DataDir, "providers", filepath.FromSlash(string(provider)), lock.Version)
	// An amd64 Terraform on an arm64 Mac installs packages of its own platform.
	platforms, _ := os.ReadDir(packages)
	platform := Platform
	if len(platforms) == 1 && strings.HasPrefix(platforms[0].Name(), runtime.GOOS+"_") {
		platform = platforms[0].Name()
	}
	installed := filepath.Join(packages, platform)
	// The package is a link when it comes from a plugin cache or a local mirror.
	target, err := filepath.EvalSymlinks(installed)
	if err != nil {
		return "", err
	}
	checked := &sync.Map{}
	if w.Terragrunt != nil {
		checked = &w.Terragrunt.checkedPackages
	}
	isChecked := func(hash string) bool {
		_, isKnown := checked.Load(checkedPackage{target, hash})
		return isKnown
	}
	if len(lock.Hashes) > 0 && !slices.ContainsFunc(lock.Hashes, isChecked) {
		hash, err := dirhash.HashDir(target, "", dirhash.Hash1)
		if err != nil {
			return "", fmt.Errorf("cannot check %s against the lock file: %w", provider, err)
		}
		if !slices.Contains(lock.Hashes, hash) {
			return "", fmt.Errorf("the installed package of %s %s matches none of the checksums in %s, "+
				"so it was not run; install it again with `%s init`", provider, lock.Version, config.LockFileName,
				w.Command())
		}
		checked.Store(checkedPackage{target, hash}, true)
	}
	return executableIn(installed, provider)
}

func executableIn(dir string, provider address.Provider) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		suffix, named := strings.CutPrefix(entry.Name(), "terraform-provider-"+provider.Type())
		// A version or an extension may follow the type, but no more of a longer type's name.
		typeEnds := suffix == "" || suffix[0] == '_' || suffix[0] == '.'
		if named && typeEnds && !entry.IsDir() {
			return filepath.Join(dir, entry.Name()), nil
		}
	}
	return "", fmt.Errorf("no executable of %s in %s: %w", provider, dir, fs.ErrNotExist)
}
