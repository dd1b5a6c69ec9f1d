package terraform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
)

// Catalog lists a provider's versions from the places that `init` would install it from. It downloads no provider.
type Catalog struct {
	settings  CLIConfig
	pluginDir string
	hosts     hosts
}

// NewCatalog looks in pluginDir alone or, when that is empty, wherever the settings say.
func NewCatalog(settings CLIConfig, pluginDir string) Catalog {
	return Catalog{settings: settings, pluginDir: pluginDir, hosts: newHosts(settings)}
}

// Versions lists those that exist for this platform, in no order.
func (c Catalog) Versions(ctx context.Context, provider address.Provider) ([]string, error) {
	if c.pluginDir != "" {
		return inFolder(c.pluginDir, provider), nil
	}
	if len(c.settings.Methods) == 0 {
		// A provider in an implied mirror is never looked up in its registry.
		if local := inFolder(impliedMirror(), provider); len(local) > 0 {
			return local, nil
		}
		return c.hosts.inRegistry(ctx, provider)
	}
	var all []string
	for _, method := range c.settings.Methods {
		if !method.Serves(provider) {
			continue
		}
		found, err := c.fromMethod(ctx, method, provider)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (c Catalog) fromMethod(ctx context.Context, method InstallationMethod, provider address.Provider) ([]string, error) {
	var found []string
	var err error
	switch method.Kind {
	case FilesystemMirror:
		found = inFolder(method.Path, provider)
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

// FolderMirror returns the mirror that a folder may hold itself, if the provider comes from it.
// An `init` in another folder would not look there.
func FolderMirror(folder *Folder, settings CLIConfig, provider address.Provider) string {
	mirror := filepath.Join(folder.Dir, "terraform.d", "plugins")
	if len(settings.Methods) > 0 || len(inFolder(mirror, provider)) == 0 {
		return ""
	}
	return mirror
}

// inFolder reads both layouts of a local mirror: VERSION/PLATFORM/, and terraform-provider-TYPE_VERSION_PLATFORM.zip.
func inFolder(mirror string, provider address.Provider) []string {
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
