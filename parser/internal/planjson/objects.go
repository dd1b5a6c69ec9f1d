package planjson

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// readObjects lists the managed objects of a refresh-only plan, which has no entry for those that did not drift.
func (p *Plan) readObjects() {
	eachStoredObject(p.priorState.Get("values.root_module"), 0, func(object gjson.Result) {
		key := evidence.Key{
			Address: address.Instance(strings.Clone(object.Get("address").Str)), Deposed: object.Get("deposed_key").Str,
		}
		p.AddObject(key, p.decoder.Decode(object.Get("values")))
	})
}

// AddObject takes an object of a refresh-only plan's refreshed state, after all drift.
func (p *Plan) AddObject(key evidence.Key, refreshed value.Value) {
	if key.Address.Config().IsData() || key.Deposed != "" || len(p.Objects) >= maxResources {
		return
	}
	states := evidence.States{Upgraded: p.stored[key].Or(refreshed), Prior: refreshed}
	p.Objects = append(p.Objects,
		&evidence.Resource{Address: key.Address, Action: evidence.NoOp, Detail: &evidence.Detail{States: states}})
}
