package terraform

import (
	"os"
	"strings"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"
	svchost "github.com/hashicorp/terraform-svchost"
	"github.com/hashicorp/terraform-svchost/auth"
)

// logins holds each host's credentials block, in the form that svchost takes.
type logins map[svchost.Hostname]map[string]any

// add passes over a name that is no host, as Terraform does.
func (l logins) add(name string, block map[string]any) {
	if host, err := svchost.ForComparison(svchost.ForDisplay(name)); err == nil {
		l[host] = block
	}
}

func (c *CLIConfig) addLogins(file *ast.File) {
	var blocks struct {
		Credentials map[string]map[string]any `hcl:"credentials"`
	}
	if hcl.DecodeObject(&blocks, file) != nil {
		return
	}
	for name, block := range blocks.Credentials {
		c.logins.add(name, block)
	}
}

// credentials asks the environment first, and then the configuration files.
func (c CLIConfig) credentials() auth.CredentialsSource {
	return auth.Credentials{auth.StaticCredentialsSource(environmentLogins()), auth.StaticCredentialsSource(c.logins)}
}

// environmentLogins reads the TF_TOKEN_ variables, in whose names _ stands for a dot and __ for a hyphen.
func environmentLogins() logins {
	found := logins{}
	asHost := strings.NewReplacer("__", "-", "_", ".")
	for _, variable := range os.Environ() {
		name, token, _ := strings.Cut(variable, "=")
		if spelled, isToken := strings.CutPrefix(name, "TF_TOKEN_"); isToken {
			found.add(asHost.Replace(spelled), map[string]any{"token": token})
		}
	}
	return found
}
