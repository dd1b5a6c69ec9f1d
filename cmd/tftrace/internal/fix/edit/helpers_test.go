package edit

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/config"
)

// files maps paths, which start at the root module, to their contents.
type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "root")
	fixtures.WriteFiles(t, dir, f)
	return dir
}

// marked returns the line that holds the word HERE.
func (f files) marked() config.Source {
	for name, content := range f {
		if before, _, found := strings.Cut(content, "HERE"); found {
			return config.Source{File: name, Line: strings.Count(before, "\n") + 1}
		}
	}
	return config.Source{}
}

const (
	usesVariable = "resource \"t\" \"r\" {\n  ttl = var.ttl\n}\n"
	withDefault  = "variable \"ttl\" {\n  default = \"1h\"\n}\n"
	installed    = `{"Modules": [{"Key": "m", "Source": "example.com/acme/m/t", "Dir": ".terraform/modules/m"}]}`
)

func downloaded(call, module string) files {
	return files{"main.tf": call, ".terraform/modules/modules.json": installed, ".terraform/modules/m/main.tf": module}
}
