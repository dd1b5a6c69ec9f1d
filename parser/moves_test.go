package parser

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

func TestAMovedObjectIsWantedUnderItsOldAddress(t *testing.T) {
	then := &object{Resource: evidence.Resource{Address: "lab_thing.old"}}
	other := &object{Resource: evidence.Resource{Address: "lab_thing.other"}}
	now := &object{Resource: evidence.Resource{Address: "lab_thing.new"}}
	move := evidence.StateChange{Kind: evidence.Moved, From: then.Address, Resource: now.Resource}

	changed := withOldAddresses(map[evidence.Key]*object{now.Key(): now}, []evidence.StateChange{move})
	needed := sameObjects(&merged{objects: []*object{then, other}}, changed)
	if _, isWanted := needed[then]; !isWanted || len(needed) != 1 {
		t.Errorf("got %v", needed)
	}
}
