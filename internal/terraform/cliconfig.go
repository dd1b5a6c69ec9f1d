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
}

// CLIConfig is what all the configuration files say together.
type CLIConfig struct {
	// Overridden are the providers under dev_overrides, as the file spells them.
	Overridden []string
	// Methods is empty when there is no provider_installation block.
	Methods []InstallationMethod
	logins  logins
}

// LoadCLIConfig reads the files that the tool would read. It passes over a broken one, which the tool itself reports.
func LoadCLIConfig(openTofu bool) CLIConfig {
	config := CLIConfig{logins: logins{}}
	for _, name := range cliConfigFiles(openTofu) {
		content, err := text.ReadFile(name, maxCLIConfigSize)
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
	c.addLogins(file)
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

func (c *CLIConfig) addMethod(block *ast.ObjectItem) {
	if len(block.Keys) == 0 {
		return
	}
	kind, _ := block.Keys[0].Token.Value().(string)
	if kind == "dev_overrides" {
		var folders map[string]string
		if hcl.DecodeObject(&folders, block.Val) == nil {
			c.Overridden = slices.AppendSeq(c.Overridden, maps.Keys(folders))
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
