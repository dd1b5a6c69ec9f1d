package document

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// BaselineEntry is one known change, as a baseline file stores it.
type BaselineEntry struct {
	Unit    string           `json:"unit,omitempty"`
	Address address.Instance `json:"address"`
	Action  evidence.Action  `json:"action"`
	// Provider is not matched. It says whose entries a report on one provider may drop.
	Provider   address.Provider    `json:"provider"`
	Attributes []BaselineAttribute `json:"roots"`
}

// BaselineAttribute is a path that causes a known change. The path is empty where the whole object stands in for a
// causing attribute.
type BaselineAttribute struct {
	Path string `json:"path"`
	// Digest covers the prior and the planned value.
	Digest string `json:"sha256"`
}
