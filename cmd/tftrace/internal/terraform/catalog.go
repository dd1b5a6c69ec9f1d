package terraform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
)

// Catalog lists a provider's versions from the places that `init` would install it from. It downloads no provider.
type Catalog struct {
	// dir is the root module, at which a relative path in the settings starts. The program starts in cwd.
	dir, cwd  string
	settings  CLIConfig
	pluginDir string
	hosts     hosts
}

// NewCatalog looks in pluginDir alone or, when that is empty, wherever the CLI configuration says.
func NewCatalog(dir *WorkingDir, pluginDir string) Catalog {
	settings := dir.CLIConfig()
	return Catalog{dir: dir.Dir, cwd: dir.Cwd, settings: settings, pluginDir: pluginDir, hosts: newHosts(settings)}
}

// Versions lists those that exist for this platform, in no order.
func (c Catalog) Versions(ctx context.Context, provider address.Provider) ([]string, error) {
	var all []string
	for _, method := range c.methods(provider) {
		found, err := c.fromMethod(ctx, method, provider)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (c Catalog) fromMethod(
	ctx context.Context, method InstallationMethod, provider address.Provider,
) ([]string, error) {
	var found []string
	var err error
	switch method.Kind {
	case FilesystemMirror:
		found = versionsInMirror(method.Path, provider)
	case NetworkMirror:
		found, err = c.hosts.inNetworkMirror(ctx, method.URL, provider)
	case Direct:
		found, err = c.hosts.inRegistry(ctx, provider)
	default:
		err = fmt.Errorf("the installation method %s cannot be listed", method.Kind)
	}
	if errors.Is(err, errNotFound) {
		// Another method may have the provider.
		return nil, nil
	}
	return found, err
}

// methods returns those that serve the provider, in the order that `init` tries them. Their paths are absolute.
func (c Catalog) methods(provider address.Provider) []InstallationMethod {
	if c.pluginDir != "" {
		return []InstallationMethod{{Kind: FilesystemMirror, Path: c.pluginDir}}
	}
	if len(c.settings.Methods) == 0 {
		return c.impliedMethods(provider)
	}
	var serving []InstallationMethod
	for _, method := range c.settings.Methods {
		if method.Kind == FilesystemMirror && !filepath.IsAbs(method.Path) {
			method.Path = filepath.Join(c.dir, method.Path)
		}
		if method.Serves(provider) {
			serving = append(serving, method)
		}
	}
	return serving
}

// impliedMethods never look a provider up in its registry when an implied mirror has it.
func (c Catalog) impliedMethods(provider address.Provider) []InstallationMethod {
	// The tools look where they were started. Under -chdir, that is not the root module, where `init` may have been
	// run.
	vendored := filepath.Join("terraform.d", "plugins")
	here := filepath.Join(c.cwd, vendored)
	var methods []InstallationMethod
	mirrors := slices.Concat([]string{here, filepath.Join(c.dir, vendored)}, c.settings.dirs.impliedMirrors())
	for _, mirror := range mirrors {
		if len(versionsInMirror(mirror, provider)) > 0 {
			methods = append(methods, InstallationMethod{Kind: FilesystemMirror, Path: mirror})
		}
	}
	if len(methods) == 0 {
		return []InstallationMethod{{Kind: Direct}}
	}
	return methods
}

// localMirror returns the first directory among the methods that holds the release, or "".
func (c Catalog) localMirror(release Release) string {
	for _, method := range c.methods(release.Provider) {
		if method.Kind == FilesystemMirror && release.liesIn(method.Path) {
			return method.Path
		}
	}
	return ""
}

// versionsInMirror reads both layouts of a local mirror: VERSION/PLATFORM/, and
// terraform-provider-TYPE_VERSION_PLATFORM.zip.
func versionsInMirror(mirror string, provider address.Provider) []string {
	dir := filepath.Join(mirror, filepath.FromSlash(string(provider)))
	entries, _ := os.ReadDir(dir)
	var found []string
	for _, entry := range entries {
		if name, packed := strings.CutSuffix(entry.Name(), "_"+Platform+".zip"); packed {
			found = append(found, strings.TrimPrefix(name, "terraform-provider-"+provider.Type()+"_"))
		} else if _, err := os.Stat(filepath.Join(dir, entry.Name(), Platform)); err == nil {
			found = append(found, entry.Name())
		}
	}
	return found
}
