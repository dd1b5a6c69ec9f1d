package planner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// Installed is a version of a provider that is ready to run.
type Installed struct{ Version, Executable string }

// InstallError says that a provider version could not be had.
type InstallError struct {
	Release terraform.Release
	Cause   error
}

func (e *InstallError) Error() string {
	return fmt.Sprintf("%s %s could not be installed (--plugin-dir names a directory that has it): %v",
		e.Release.Provider.Short(), e.Release.Version, e.Cause)
}

func (e *InstallError) Unwrap() error { return e.Cause }

// FindProvider takes a release from the first place that has it: the working directory, the release's PluginDir,
// the mirrors that `init` has used and, without a PluginDir, Terraform's installation methods.
// What it installs goes below scratch.
func FindProvider(
	ctx context.Context, work *terraform.WorkingDir, release terraform.Release, scratch string,
) (Installed, error) {
	if locked := work.Locks[release.Provider].Version; locked != "" && locked == release.Version {
		if executable, err := work.Executable(release.Provider); err == nil {
			return Installed{Version: locked, Executable: executable}, nil
		}
	}
	named := release.PluginDir
	mirrors := append(work.LocalMirrors(release), "")
	if named != "" {
		mirrors = append([]string{named}, work.LocalMirrors(release)...)
	}
	var failure error
	// An unpacked package may lack a hash in the lock file, so a mirror that has the version may still fail.
	for _, release.PluginDir = range mirrors {
		dir, err := os.MkdirTemp(scratch, "provider")
		if err != nil {
			return Installed{}, err
		}
		executable, err := work.Install(ctx, release, dir)
		if err == nil {
			chosen, err := config.ReadLockFile(filepath.Join(dir, config.LockFileName))
			return Installed{Version: chosen[release.Provider].Version, Executable: executable}, err
		}
		if release.PluginDir == named {
			failure = err
		}
	}
	return Installed{}, failure
}

// installation is a release in a temporary directory of its own.
type installation struct {
	Installed
	release terraform.Release
	dir     string
}

func (i installation) is(release terraform.Release) bool {
	return i.release.Provider == release.Provider && i.release.Version == release.Version
}

// install keeps only this variant's providers on the disk, since one can take a gigabyte.
func (p *Planner) install(ctx context.Context, variant Variant) ([]recorder.Swap, error) {
	p.uninstallAllBut(variant.Providers)
	var swaps []recorder.Swap
	for _, release := range variant.Providers {
		found, err := p.installOne(ctx, release)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), error(&InstallError{Release: release, Cause: err}))
		}
		swaps = append(swaps, recorder.Swap{
			Provider: release.Provider, Version: found.Version, Executable: found.Executable,
			// A revision's lock file may list a provider that nothing uses.
			MayGoUnused: variant.Revision != "",
		})
	}
	return swaps, nil
}

func (p *Planner) installOne(ctx context.Context, release terraform.Release) (Installed, error) {
	if at := slices.IndexFunc(p.installed, func(i installation) bool { return i.is(release) }); at >= 0 {
		return p.installed[at].Installed, nil
	}
	dir, err := os.MkdirTemp("", "tftrace-provider")
	if err != nil {
		return Installed{}, err
	}
	dir = fspath.Real(dir)
	release.PluginDir = p.options.PluginDir
	found, err := FindProvider(ctx, p.work, release, dir)
	if err != nil {
		_ = os.RemoveAll(dir)
		return Installed{}, err
	}
	p.installed = append(p.installed, installation{Installed: found, release: release, dir: dir})
	return found, nil
}

func (p *Planner) uninstallAllBut(kept []terraform.Release) {
	p.installed = slices.DeleteFunc(p.installed, func(i installation) bool {
		if slices.ContainsFunc(kept, i.is) {
			return false
		}
		_ = os.RemoveAll(i.dir)
		return true
	})
}
