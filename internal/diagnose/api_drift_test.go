package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func TestAResponseUnlikeTheStateAndTheConfigurationIsDrift(t *testing.T) {
	answered := func(stored, written, read string) testPlan {
		return bare("lab_thing.a", evidence.Update).withAPI("", "", read).with(func(r *evidence.Resource) {
			block := state(written).Transform(func(v value.Value) value.Value {
				if v.Kind == value.Map {
					v.Form = value.Object
				}
				return v
			})
			r.Detail.Directory = &evidence.Directory{Stored: state(stored), Written: block}
		})
	}
	unedited := func(held, read string) testPlan { return answered(`"a":`+held, `"a":`+held, `"a":`+read) }
	const drifted, open = "drift changed-outside remote: a", "unknown no-values:"
	cases{
		"a number":   {unedited(`30`, `545`), drifted},
		"a string":   {unedited(`"web"`, `"web-2"`), drifted},
		"a list":     {unedited(`["x"]`, `["x","y"]`), drifted},
		"in a block": {answered(`"a":[{"b":1},{"b":2}]`, `"a":[{"b":2},{"b":1}]`, `"a":[{"b":1},{"b":7}]`), drifted + "[*].b"},

		"an edit":          {answered(`"a":1`, `"a":2`, `"a":1`), "real config-edit config: a"},
		"not written":      {answered(`"a":1,"b":1`, `"b":1`, `"a":2`), open},
		"another format":   {unedited(`"24h"`, `"86400s"`), open},
		"a display name":   {unedited(`"westeurope"`, `"West Europe"`), open},
		"a link":           {unedited(`["default"]`, `["https://api.example/networks/default"]`), open},
		"a longer version": {unedited(`"8.0"`, `"8.0.35"`), open},
		"a blanked secret": {unedited(`"hunter2"`, `""`), open},
		"a hash": {
			answered(`"a":"a9993e36"`, `"a":"echo hello there"`, `"a":"ZWNobyBoZWxsbyB0aGVyZQ=="`), "real config-edit config: a",
		},
	}.check(t)
}
