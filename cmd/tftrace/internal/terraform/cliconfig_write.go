package terraform

import (
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// withoutOverrides writes a configuration file that installs as this one does, but has no dev_overrides.
// Under those, `init` skips the provider and installs no version of it. The file holds the user's tokens.
func (c CLIConfig) withoutOverrides() []byte {
	file := hclwrite.NewEmptyFile()
	root := file.Body()
	if len(c.Methods) > 0 {
		installation := root.AppendNewBlock("provider_installation", nil).Body()
		for _, method := range c.Methods {
			block := installation.AppendNewBlock(string(method.Kind), nil).Body()
			setString(block, "path", method.Path)
			setString(block, "url", method.URL)
			setString(block, "repository_template", method.RepositoryTemplate)
			setStrings(block, "include", method.Include)
			setStrings(block, "exclude", method.Exclude)
		}
	}
	for host, login := range c.logins {
		token, _ := login["token"].(string)
		setString(root.AppendNewBlock("credentials", []string{host.ForDisplay()}).Body(), "token", token)
	}
	if c.helper.Name != "" {
		setStrings(root.AppendNewBlock("credentials_helper", []string{c.helper.Name}).Body(), "args", c.helper.Args)
	}
	for host, services := range c.services {
		offered := map[string]cty.Value{}
		if location, isURL := services[providerService].(string); isURL {
			offered[providerService] = cty.StringVal(location)
		}
		block := root.AppendNewBlock("host", []string{host.ForDisplay()}).Body()
		block.SetAttributeValue("services", cty.ObjectVal(offered))
	}
	return file.Bytes()
}

func setString(body *hclwrite.Body, name, content string) {
	if content != "" {
		body.SetAttributeValue(name, cty.StringVal(content))
	}
}

func setStrings(body *hclwrite.Body, name string, items []string) {
	var values []cty.Value
	for _, item := range items {
		values = append(values, cty.StringVal(item))
	}
	if len(values) > 0 {
		body.SetAttributeValue(name, cty.ListVal(values))
	}
}
