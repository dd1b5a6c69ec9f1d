package terraform

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/text"
)

// This file reads the parts of Terraform's CLI configuration that say where providers come from.

const maxCLIConfigSize = 1 << 20

// MethodKind names a block of provider_installation.
type MethodKind string

// The installation methods whose versions can be listed.
const (
	Direct           MethodKind = "direct"
	FilesystemMirror MethodKind = "filesystem_mirror"
	NetworkMirror    MethodKind = "network_mirror"
)

// InstallationMethod is one place that providers are installed from.
type InstallationMethod struct {
	Kind    MethodKind `hcl:"-"`
	Path    string     `hcl:"path"`
	URL     string     `hcl:"url"`
	Include []string   `hcl:"include"`
	Exclude []string   `hcl:"exclude"`
	// RepositoryTemplate belongs to OpenTofu's oci_mirror.
	RepositoryTemplate string `hcl:"repository_template"`
}

// CLIConfig is what all the configuration files say together.
type CLIConfig struct {
	// Overridden are the providers under dev_overrides, as the file writes them.
	Overridden []string
	// Methods is empty when there is no provider_installation block.
	Methods []InstallationMethod

	dirs userDirs
	// logins are the credentials blocks, and services what the host blocks say in place of discovery.
	logins, services byHost
	helper           credentialsHelper
}

// CLIConfig reads the files that the program would read. It skips a broken one, which the program itself reports.
func (w *WorkingDir) CLIConfig() CLIConfig {
	return loadCLIConfig(userDirs{w.OpenTofu(), w.Env}, w.Cwd, w.piped)
}

func loadCLIConfig(dirs userDirs, cwd string, piped map[string][]byte) CLIConfig {
	config := CLIConfig{dirs: dirs, logins: byHost{}, services: byHost{}}
	for _, name := range dirs.configFiles() {
		content, isPiped := piped[name]
		var err error
		if path := absolute(cwd, name); !isPiped && !isPipe(path) {
			content, err = text.ReadFile(path, maxCLIConfigSize)
		}
		if err != nil {
			continue
		}
		if file, err := hcl.ParseBytes(content); err == nil {
			config.add(file)
		}
	}
	return config
}

func (c *CLIConfig) add(file *ast.File) {
	c.addHosts(file)
	root, isList := file.Node.(*ast.ObjectList)
	if !isList {
		return
	}
	for _, installation := range root.Filter("provider_installation").Items {
		// The JSON syntax folds an object's only key into its parent's.
		blocks := []*ast.ObjectItem{installation}
		if body, isObject := installation.Val.(*ast.ObjectType); isObject && len(installation.Keys) == 0 {
			blocks = body.List.Items
		}
		for _, block := range blocks {
			c.addMethod(block)
		}
	}
}

func (c *CLIConfig) addHosts(file *ast.File) {
	var blocks struct {
		Credentials map[string]map[string]any    `hcl:"credentials"`
		Helpers     map[string]credentialsHelper `hcl:"credentials_helper"`
		Hosts       map[string]struct {
			Services map[string]any `hcl:"services"`
		} `hcl:"host"`
	}
	if hcl.DecodeObject(&blocks, file) != nil {
		return
	}
	for name, block := range blocks.Credentials {
		c.logins.add(name, block)
	}
	for name, block := range blocks.Hosts {
		c.services.add(name, block.Services)
	}
	for name, block := range blocks.Helpers {
		c.helper = credentialsHelper{Name: name, Args: block.Args}
	}
}

func (c *CLIConfig) addMethod(block *ast.ObjectItem) {
	if len(block.Keys) == 0 {
		return
	}
	kind, _ := block.Keys[0].Token.Value().(string)
	if kind == "dev_overrides" {
		var dirs map[string]string
		if hcl.DecodeObject(&dirs, block.Val) == nil {
			c.Overridden = slices.AppendSeq(c.Overridden, maps.Keys(dirs))
		}
		return
	}
	var method InstallationMethod
	if hcl.DecodeObject(&method, block.Val) == nil {
		method.Kind = MethodKind(kind)
		c.Methods = append(c.Methods, method)
	}
}

// Overrides reports whether dev_overrides names the provider.
func (c CLIConfig) Overrides(provider address.Provider) bool {
	return matchesAny(c.Overridden, provider)
}

// OverriddenProviders returns those under dev_overrides, which the lock file may lack.
func (c CLIConfig) OverriddenProviders() []address.Provider {
	var providers []address.Provider
	for _, source := range c.Overridden {
		if strings.Count(source, "/") == 1 {
			source = defaultRegistry(c.dirs.openTofu) + "/" + source
		}
		if provider, err := address.ParseProvider(source); err == nil {
			providers = append(providers, provider)
		}
	}
	return providers
}

func defaultRegistry(openTofu bool) string {
	if openTofu {
		return "registry.opentofu.org"
	}
	return "registry.terraform.io"
}

// Serves reports whether the method's include and exclude patterns let the provider through.
func (m InstallationMethod) Serves(provider address.Provider) bool {
	included := len(m.Include) == 0 || matchesAny(m.Include, provider)
	return included && !matchesAny(m.Exclude, provider)
}

func matchesAny(patterns []string, provider address.Provider) bool {
	for _, pattern := range patterns {
		name := string(provider)
		// A pattern without a host means the default registry.
		if strings.Count(pattern, "/") < 2 {
			name = provider.Short()
		}
		if matched, _ := path.Match(strings.ToLower(pattern), name); matched {
			return true
		}
	}
	return false
}
