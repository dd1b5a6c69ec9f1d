package parser

import (
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

func TestTheAppliedParentOfAVanishedObjectIsRead(t *testing.T) {
	with := func(addr address.Instance, action evidence.Action) *object {
		return &object{Resource: evidence.Resource{Address: addr, Action: action, InState: evidence.Yes}}
	}
	child := with("a.child", evidence.Create)
	now := &merged{objects: []*object{child, with("a.parent", evidence.NoOp), with("a.grandparent", evidence.NoOp)}}
	now.References = map[address.Config][]address.Config{"a.child": {"local.id"}, "local.id": {"a.parent"}, "a.parent": {"a.grandparent"}}
	applied := &merged{objects: []*object{with("a.parent", evidence.Update), with("a.grandparent", evidence.Update)}}
	applied.BeganApply = true
	p := plan{merged: now, history: []*merged{applied}}
	if got := p.mayHaveRemoved(); len(got) != 1 || got[0].Address != "a.parent" {
		t.Errorf("got %+v, want the parent alone", got)
	}
	child.InState = evidence.No
	if got := p.mayHaveRemoved(); len(got) != 0 {
		t.Errorf("got %+v for a new object", got)
	}
}
