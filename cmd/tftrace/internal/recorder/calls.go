package recorder

import (
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
)

// callID tells the calls of one recording apart.
type callID int64

type resourceType struct {
	provider address.Provider
	name     string
}

// calls records what the proxies see.
type calls struct {
	journal *journal
	// secrets are the values of the sensitive variables.
	secrets []string
	// tagger is nil where the warnings would reach the plan text.
	tagger atomic.Pointer[tagger]
	count  atomic.Int64

	mu      sync.Mutex
	schemas map[resourceType]*value.Schema
	// blocks are the schemas of the providers' own blocks.
	blocks  map[address.Provider]*value.Schema
	digests map[providerInstance]string
}

// providerInstance stands for all aliases that have the same settings.
type providerInstance struct {
	provider address.Provider
	settings string
}

func newCalls(journal *journal, secrets []string) *calls {
	return &calls{
		journal: journal, secrets: secrets,
		schemas: map[resourceType]*value.Schema{}, blocks: map[address.Provider]*value.Schema{},
		digests: map[providerInstance]string{},
	}
}

func (c *calls) observe(source address.Provider, exchange provider.Exchange) provider.Message {
	id := callID(c.count.Add(1))
	of := resourceType{source, exchange.TypeName()}
	block := c.schemaOf(of, exchange.Schemas)
	if block == nil {
		return exchange.Response
	}
	states := exchange.States()
	values := append(exchange.Documents(), withoutWriteOnly(block, states)...)
	c.journal.call(id, of, c.digestOf(source, exchange), exchange, values)
	if tagger := c.tagger.Load(); tagger != nil && exchange.RPC == recording.PlanChange {
		if call := decodePlanCall(states); call.changes(block) && tagger.wants(of, call) {
			return provider.WithWarning(exchange.Response, id.tag())
		}
	}
	return exchange.Response
}

// schemaOf records a type's schema on first use. It returns nil for a schema that cannot be read:
// nothing then says which values are write-only, so none may be stored.
func (c *calls) schemaOf(of resourceType, schemas provider.Schemas) *value.Schema {
	c.mu.Lock()
	defer c.mu.Unlock()
	if block, seen := c.schemas[of]; seen {
		return block
	}
	var encoded []byte
	block, err := schemas.Resource(of.name)
	if err == nil {
		encoded, err = json.Marshal(block)
	}
	if err != nil {
		block = nil
		c.journal.notice(fmt.Sprintf("The calls for %s were not recorded, "+
			"because its schema could not be read: %v.", of.name, err))
	} else {
		c.journal.schema(of, schemas.ResourceVersion(of.name), encoded)
	}
	c.schemas[of] = block
	return block
}

// digestOf returns the digest of the settings that a call was served under. On a provider's first call it records the
// block's schema.
func (c *calls) digestOf(source address.Provider, exchange provider.Exchange) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	instance := providerInstance{source, string(exchange.Settings)}
	if digest, seen := c.digests[instance]; seen {
		return digest
	}
	block, seen := c.blocks[source]
	if !seen {
		// Without a schema there is no digest, and the proof that needs one fails.
		block, _ = exchange.Schemas.Provider()
		c.blocks[source] = block
		if encoded, err := json.Marshal(block); err == nil && block != nil {
			c.journal.providerSchema(source, encoded)
		}
	}
	c.digests[instance] = settingsDigest(block, exchange.Settings, c.secrets)
	return c.digests[instance]
}

// planCall holds the values of one PlanResourceChange.
type planCall struct {
	prior, planned value.Value
	// config is as core encoded it, which is the same for equal values.
	config []byte
}

func decodePlanCall(states []provider.Value) (call planCall) {
	for _, state := range states {
		switch state.Part {
		case recording.PriorState:
			call.prior, _, _ = value.FromMsgpack(state.Data)
		case recording.PlannedState:
			call.planned, _, _ = value.FromMsgpack(state.Data)
		case recording.Config:
			call.config = state.Data
		}
	}
	return call
}

// changes reports whether the answer differs from the prior state. Equal values may differ in bytes,
// since providers write maps and sets in any order.
func (c planCall) changes(block *value.Schema) bool {
	if !c.prior.Present() || !c.planned.Present() {
		return true
	}
	if value.Equal(c.prior, c.planned) {
		return false
	}
	// Only the schema tells a set from a list.
	return !value.Equal(value.Annotate(block, c.prior), value.Annotate(block, c.planned))
}
