package tracelog

import (
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// This file reads the lines about one resource instance.

func (s *stream) action(r record) {
	run := s.current()
	name, rest, _ := strings.Cut(r.rest(), " change for ")
	addr, rest := address.Cut(rest)
	if run.phase == refreshing || run.phase == applying || addr == "" {
		return
	}
	run.Level = framing.Trace
	if !run.Walked && run.Tool.Name == "" {
		run.StartMissing = true
	}
	action, known := evidence.ActionNamed(name)
	if !known {
		run.Warn(evidence.UnknownAction)
	}
	object := run.object(addr, strings.TrimPrefix(rest, "deposed object "))
	if object.Action != evidence.Undecided {
		// Another unit's object, if units turn out to share the log.
		object = run.addObject(object.Key())
	}
	object.Take(action)
	object.Decided = r.Time()
	object.locks = s.locks
	object.launches = len(run.launches)
}

// subject returns the object that text starts with, or a throwaway one once the plan is made.
func (s *stream) subject(text string) (*Object, string) {
	addr, rest := address.Cut(text)
	if s.current().phase == applying {
		return &Object{}, rest
	}
	return s.run.object(addr, ""), rest
}

func (s *stream) upgrading(r record) {
	text, migrates := strings.CutPrefix(r.rest(), "upgrading state for ")
	text, stays := strings.CutPrefix(text, "schema version of ")
	if migrates || stays {
		object, _ := s.subject(text)
		object.InState = evidence.Yes
		object.SchemaUpgraded = object.SchemaUpgraded || migrates
		earliest(&object.Upgrading, r.Time())
	}
}

// earliest keeps the first time, since a deposed object logs the same lines under the same address.
func earliest(kept *framing.Millis, at framing.Millis) {
	if *kept == 0 {
		*kept = at
	}
}

func (s *stream) refreshing(r record) {
	object, _ := s.subject(r.rest())
	object.Refreshed = evidence.Yes
	earliest(&object.Refreshing, r.Time())
}

func (s *stream) noState(r record) {
	if addr, found := strings.CutSuffix(r.rest(), ": no state, so not refreshing"); found {
		object, _ := s.subject(addr)
		object.InState = evidence.No
	}
}

// stateNotFound reads what a graph logs of an object that it finds no state for. Only a log without action lines needs
// it.
func (s *stream) stateNotFound(r record) {
	_, rest, _ := text.CutQuoted(r.rest())
	addr, named := strings.CutPrefix(rest, ", instance ")
	if run := s.current(); named && run.phase >= planning {
		object := run.object(address.Instance(addr), "")
		object.missingAtPlan = object.missingAtPlan || run.phase == planning
		object.missingAtApply = object.missingAtApply || run.phase > planning
	}
}

func (s *stream) planning(r record) {
	if addr, _, ok := text.CutQuoted(r.rest()); ok {
		object, _ := s.subject(addr)
		earliest(&object.Planning, r.Time())
	}
}

func (s *stream) ignoring(r record) {
	_, text, _ := strings.Cut(r.rest(), "changes for ")
	object, rest := s.subject(text)
	object.Ignores, object.Ignored = true, nil
	for path := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(rest, "at ["), "]"), ", ") {
		if name, isAttribute := strings.CutPrefix(path, "."); isAttribute && value.IsIdentifier(name) {
			object.Ignored = append(object.Ignored, name)
		}
	}
}

func (s *stream) imported(r record) {
	object, _ := s.subject(r.rest())
	object.Imported = true
}

func (s *stream) triggered(r record) {
	object, rest := s.subject(r.rest())
	trigger, _ := address.Cut(strings.TrimPrefix(rest, "due to change in "))
	object.Reason = evidence.Triggered
	if trigger != "" {
		// Core names the trigger as it is written, within the module.
		object.Trigger = object.Address.Module() + trigger
	}
}

func (s *stream) deferred(r record) {
	text, reason := r.rest(), evidence.ConfigUnknown
	if strings.HasSuffix(text, "changes pending") {
		reason = evidence.Pending
	} else if !strings.Contains(text, " not fully known yet") {
		return
	}
	object, _ := s.subject(text)
	object.Reason = reason
}
