package diagnose

var _ = given(nullOrEmpty, cases{
	"the refresh swapped it":    {update(null, empty, null, null), "spurious null-vs-empty provider read: a"},
	"the provider plans it":     {update(null, null, null, `"a":[]`), "spurious null-vs-empty provider plan: a"},
	"the configuration has it":  {edit(null, empty), "suspect null-vs-empty provider: a"},
	"a timeouts block of nulls": {edit(`"a":{"create":null,"delete":null}`, null), "suspect null-vs-empty provider: a"},
	"an SDK's fillers": {
		edit(`"a":[{"k":"x","n":0,"on":false}]`, `"a":[{"k":"x","n":null,"on":null}]`), "suspect null-vs-empty provider: a[0].n a[0].on",
	},
}, cases{
	"fillers beside an edit": {edit(`"a":[{"k":"x","n":0}]`, `"a":[{"k":"y","n":null}]`), "real config-edit config: a[0].k"},
	"null against zero":      {edit(null, `"a":0`), "unknown added-or-dropped: a"},
	"null against false":     {edit(null, `"a":false`), "unknown added-or-dropped: a"},
	"a map key appears":      {edit(`"a":{"k":"v"}`, `"a":{"k":"v","l":""}`), `unknown added-or-dropped: a["l"]`},
	"beside an edit":         {update(`"a":null,"b":1`, `"a":"","b":1`, `"a":null,"b":2`, `"a":null,"b":2`), "real config-edit config: b"},
})

// besideNulls is a set of one block, to which the plan adds an element of nulls.
func besideNulls(read, configured string) testPlan {
	config := `"a":[{` + configured + `}]`
	planned := `"a":[{` + configured + `},{"k":null,"on":null,"limits":[]}]`
	return update(config, `"a":[{`+read+`}]`, config, planned)
}

const withoutLimits = `"k":"x","on":null,"limits":[]`

var _ = given(emptyBlock, cases{
	"within a set's block": {
		besideNulls(`"k":"x","on":false,"limits":[{"max":null}]`, withoutLimits), "suspect empty-block provider read: a",
	},
	"an empty block appears":           {edit(`"a":[]`, `"a":[{}]`), "suspect empty-block provider: a"},
	"a single block that sets nothing": {edit(`"a":{"args":[],"path":""}`, null), "suspect empty-block provider: a"},
}, cases{
	"a nested block with a value": {
		besideNulls(`"k":"x","on":false,"limits":[{"max":3}]`, withoutLimits), "drift changed-outside remote: a",
	},
	"a nested block beside drift": {
		besideNulls(`"k":"x","on":true,"limits":[{"max":null}]`, withoutLimits), "drift changed-outside remote: a",
	},
	"a timeout is removed": {edit(`"a":{"create":null,"delete":"40m"}`, null), "unknown added-or-dropped: a"},
	"a map of zeros goes":  {edit(`"a":{"k":0}`, null), "unknown added-or-dropped: a"},
	"block becomes allow":  {edit(`"allow":[],"block":[{}]`, `"allow":[{}],"block":[]`), "real config-edit config: allow block"},
})
