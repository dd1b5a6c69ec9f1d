package parser

import (
	"path/filepath"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file is the part of the merge that takes in the configuration beside a log. merge.go states the precedence.

// maxUnchanged bounds the unchanged objects of one type that are evaluated. They show which differences between the
// state and the configuration their provider lets pass.
const maxUnchanged = 20

// addConfiguration evaluates the block of each object that has only its stored value. The state is what links the
// directory to the log, so without it nothing is evaluated.
func (m *merged) addConfiguration() {
	dir, err := filepath.Abs(m.Dir)
	if m.state == nil || !m.state.inRoot || err != nil {
		return
	}
	run := m.Run
	for _, object := range m.objects {
		run.Resources = append(run.Resources, &object.Resource)
	}
	evaluator := config.NewEvaluator(dir, &run, config.Outside{
		Defaulted: m.log.Files.Defaulted, Workspace: m.log.Files.Workspace,
		Stored: func(addr address.Instance) (value.Value, []value.Path) {
			stored := m.stored(evidence.Key{Address: addr})
			return stored.Attributes, stored.Marks
		},
	})
	if evaluator == nil {
		return
	}
	m.Add(evidence.Configuration)
	wanted := map[string]int{}
	for _, object := range m.objects {
		if object.lacksValues() {
			m.addWritten(object, evaluator.Written(object.Address))
			if !object.Detail.FromPlanText() {
				wanted[object.Address.Config().Type()] = maxUnchanged
			}
		}
	}
	if evaluator.Exhausted() {
		m.Warn("The configuration is past the limit on evaluation, so some of its values are left out.")
	}
	for _, object := range m.objects {
		block := object.Address.Config()
		if object.Action == evidence.NoOp && object.Detail == nil && !block.IsData() && wanted[block.Type()] > 0 {
			wanted[block.Type()]--
			m.addStored(object)
			m.addWritten(object, evaluator.Written(object.Address))
		}
	}
}

func (m *merged) addWritten(object *object, written config.Written) {
	detail := object.Detail
	detail.Directory.NewMarks, detail.Directory.LostMarks = changedMarks(m.stored(object.Key()).Marks, written.Marks)
	detail.Directory.Written, detail.Arguments = written.Value, written.Arguments
	for _, mark := range written.Marks {
		detail.OtherMarks = append(detail.OtherMarks, mark, coveringMark(mark, detail.Directory.Stored))
	}
}

// changedMarks is as in evidence.Directory.
func changedMarks(stored, written []value.Path) (added, lost []value.Path) {
	inState, inConfiguration := value.NewPathSet(stored), value.NewPathSet(written)
	for _, path := range written {
		if !inState.Overlaps(path[:1]) {
			added = append(added, path)
		}
	}
	for _, path := range stored {
		if len(path) == 2 && path[1].Kind == value.Key && !inConfiguration.Overlaps(path[:1]) {
			lost = append(lost, path)
		}
	}
	return added, lost
}

// coveringMark cuts a mark where the state has another shape than the configuration, as it has for a single block.
func coveringMark(mark value.Path, stored value.Value) value.Path {
	for i, step := range mark {
		container := stored.At(mark[:i])
		if i > 0 && len(container.Items()) > 0 && step.Named() != (container.Kind == value.Map) {
			return mark[:i]
		}
	}
	return mark
}
