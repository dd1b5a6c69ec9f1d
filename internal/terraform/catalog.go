package terraform

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tftrace/tftrace/internal/address"
)

const (
	listTimeout = 30 * time.Second
	maxListSize = 16 << 20
)

// Catalog lists a provider's versions from the places that `init` would install it from. It downloads no provider.
type Catalog struct {
	client    *http.Client
	settings  CLIConfig
	pluginDir string
}

// NewCatalog looks in pluginDir alone or, when that is empty, wherever the settings say.
func NewCatalog(settings CLIConfig, pluginDir string) Catalog {
	return Catalog{http.DefaultClient, settings, pluginDir}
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
		return c.inRegistry(ctx, provider)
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

func (c Catalog) fromMethod(ctx context.Context, method InstallationMethod, provider address.Provider) (found []string, err error) {
	switch method.Kind {
	case FilesystemMirror:
		found = inFolder(method.Path, provider)
	case NetworkMirror:
		found, err = c.inNetworkMirror(ctx, method.URL, provider)
	case Direct:
		found, err = c.inRegistry(ctx, provider)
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

func (c Catalog) inNetworkMirror(ctx context.Context, mirror string, provider address.Provider) ([]string, error) {
	base, err := url.Parse(mirror)
	if err != nil || base.Scheme != "https" {
		return nil, errors.New("a network_mirror needs an https URL")
	}
	index, err := get[struct{ Versions map[string]struct{} }](ctx, c.client, base.JoinPath(string(provider), "index.json"), c.settings.Token(base.Host))
	return slices.Collect(maps.Keys(index.Versions)), err
}

type services struct {
	Providers string `json:"providers.v1"`
}

type platform struct{ OS, Arch string }

type releases struct {
	Versions []struct {
		Version   string
		Platforms []platform
	}
}

func (c Catalog) inRegistry(ctx context.Context, provider address.Provider) ([]string, error) {
	host, name, _ := strings.Cut(string(provider), "/")
	discovery, token := &url.URL{Scheme: "https", Host: host, Path: "/.well-known/terraform.json"}, c.settings.Token(host)
	offered, err := get[services](ctx, c.client, discovery, token)
	if err != nil {
		return nil, err
	}
	base, err := discovery.Parse(offered.Providers)
	if offered.Providers == "" || err != nil || base.Scheme != "https" {
		return nil, fmt.Errorf("%s offers no provider registry over https", host)
	}
	listed, err := get[releases](ctx, c.client, base.JoinPath(name, "versions"), token)
	var found []string
	for _, release := range listed.Versions {
		if len(release.Platforms) == 0 || slices.Contains(release.Platforms, platform{runtime.GOOS, runtime.GOARCH}) {
			found = append(found, release.Version)
		}
	}
	return found, err
}

var errNotFound = errors.New("not found")

func get[Document any](ctx context.Context, client *http.Client, location *url.URL, token string) (document Document, err error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return document, err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := client.Do(request)
	if err != nil {
		return document, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		err = json.NewDecoder(io.LimitReader(response.Body, maxListSize)).Decode(&document)
	case http.StatusNotFound:
		err = errNotFound
	default:
		err = errors.New(response.Status)
	}
	if err != nil {
		return document, fmt.Errorf("%s: %w", location.Redacted(), err)
	}
	return document, nil
}
