package planjson

import (
	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/address"
)

// This file finds the sensitive values that no change lists. Terraform loses their marks on the way through a
// provider's block or nonsensitive(), so they can turn up bare in a change.

// readModuleSecrets takes the constants that a call gives to its module's sensitive variables, and their defaults.
func (c *configuration) readModuleSecrets(variables, arguments gjson.Result) {
	given := arguments.Map()
	for name, variable := range variables.ForEach {
		if variable.Get("sensitive").Bool() {
			c.sensitiveConstants = append(c.sensitiveConstants, variable.Get("default"),
				given[name.Str].Get("constant_value"))
		}
	}
}

func (p *Plan) readUnlistedSecrets() {
	for _, constant := range p.configuration.sensitiveConstants {
		if constant.Exists() {
			p.Secrets = append(p.Secrets, p.decoder.Decode(constant).Scalars()...)
		}
	}
	// The prior state is long, so it is passed through only where it can hold a data source.
	for resource := range p.configuration.arguments {
		if resource.IsData() {
			eachStoredObject(p.priorState.Get("values.root_module"), 0, p.readDataSecrets)
			return
		}
	}
}

func (p *Plan) readDataSecrets(object gjson.Result) {
	if !address.Instance(object.Get("address").Str).Config().IsData() {
		return
	}
	if marks := p.decoder.markedPaths(object.Get("sensitive_values")); len(marks) > 0 {
		values := p.decoder.Decode(object.Get("values"))
		for _, path := range marks {
			p.Secrets = append(p.Secrets, values.At(path).Scalars()...)
		}
	}
}
