package address

import (
	"slices"
	"strings"
)

// Vertex cuts a reference down to the thing that it is about, as core's graph names it: data.a.b[0].id to data.a.b,
// module.m.x.y to module.m.output.x. module is the path of the module in which it stands, with its final dot.
func Vertex(module, reference string) Config {
	parts := strings.Split(string(Instance(reference).Config()), ".")
	length := 2
	if parts[0] == "data" || parts[0] == "ephemeral" {
		length = 3
	} else if parts[0] == "module" && len(parts) > 2 {
		parts = slices.Insert(parts, 2, "output")
		length = 4
	}
	return Config(module + strings.Join(parts[:min(length, len(parts))], "."))
}
