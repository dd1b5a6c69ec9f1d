package planjson

import (
	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// readObjects lists the managed objects of a refresh-only plan, which has no entry for those that did not drift.
func (p *Plan) readObjects() {
	stored := map[evidence.Key]value.Value{}
	for _, change := range p.StateChanges {
		if change.Kind == evidence.Drifted {
			stored[change.Key()] = change.Detail.Prior
		}
	}
	eachStoredObject(p.priorState.Get("values.root_module"), 0, func(object gjson.Result) {
		addr := address.Instance(object.Get("address").Str)
		if addr.Config().IsData() || object.Get("deposed_key").Exists() || len(p.Objects) >= maxResources {
			return
		}
		refreshed := p.decoder.Decode(object.Get("values"))
		states := evidence.States{Upgraded: stored[evidence.Key{Address: addr}].Or(refreshed), Prior: refreshed}
		p.Objects = append(p.Objects,
			&evidence.Resource{Address: addr, Action: evidence.NoOp, Detail: &evidence.Detail{States: states}})
	})
}
