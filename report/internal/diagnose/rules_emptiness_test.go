package diagnose

var _ = given(nullOrEmpty, cases{
	"the refresh swapped it":   {update(null, empty, null, null), "spurious null-vs-empty provider read: a"},
	"the provider plans it":    {update(null, null, null, `"a":[]`), "spurious null-vs-empty provider plan: a"},
	"the configuration has it": {edit(null, empty), "suspect null-vs-empty provider: a"},
}, cases{
	"null against zero":  {edit(null, `"a":0`), "real config-edit config: a"},
	"null against false": {edit(null, `"a":false`), "real config-edit config: a"},
	"a map key appears":  {edit(`"a":{"k":"v"}`, `"a":{"k":"v","l":""}`), `real config-edit config: a["l"]`},
	"beside an edit":     {update(`"a":null,"b":1`, `"a":"","b":1`, `"a":null,"b":2`, `"a":null,"b":2`), "real config-edit config: b"},
})

var _ = given(emptyBlock, cases{
	"an empty block appears": {edit(`"a":[]`, `"a":[{}]`), "suspect empty-block provider: a"},
}, cases{
	"block becomes allow": {edit(`"allow":[],"block":[{}]`, `"allow":[{}],"block":[]`), "real config-edit config: allow block"},
})
