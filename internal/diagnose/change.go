package diagnose

import (
	"slices"
	"sync"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// change is one resource with one set of states. A resource with several candidate calls has a change for each. It
// holds only pointers, since every rule gets a copy.
type change struct {
	*plan
	resource *evidence.Resource
	detail   *evidence.Detail
	*evidence.States
	*cache
}

// cache holds what is computed once for a change, since a large map can have thousands of differences.
type cache struct {
	// paired is the prior with each element where its planned partner stands. The paths of differences lead into it.
	paired value.Value
	// reordered is set when that moved an element of a list whose order may have a meaning.
	reordered bool
	// traded are the lists whose blocks trade values. They are left unpaired. Each has its planned blocks in the
	// order of the prior.
	traded []value.Replacement
	// written is the resource's block, once it has been looked up.
	written *config.Resource

	marks        func() *value.PathSet
	referenceRun func() referenceRun
	clean        func() earlierObject
	pairings     map[pairOfLists][]int
	answers      map[question]evidence.Tristate
	// followersGuessed is set when a difference was assumed to follow from the causing ones. For example, `arn` goes
	// unknown, and the evidence does not say whether the configuration sets it.
	followersGuessed bool
}

// question is a key of the cache: a topic, and the part of the states that it is about.
type question struct{ topic, path string }

func (p *plan) changeOf(resource *evidence.Resource) change {
	detail := resource.Detail
	if detail == nil {
		detail = &evidence.Detail{}
	}
	return change{plan: p, resource: resource, detail: detail}.withStates(&detail.States)
}

// withStates returns the change with other states.
func (c change) withStates(states *evidence.States) change {
	c.States, c.cache = states, &cache{pairings: map[pairOfLists][]int{}, answers: map[question]evidence.Tristate{}}
	var p pairing
	c.paired, _ = p.within(states.Prior, states.Planned)
	c.reordered = p.hidOrder
	c.marks = sync.OnceValue(func() *value.PathSet { return value.NewPathSet(c.detail.Marks()) })
	c.referenceRun, c.clean = sync.OnceValue(c.findReferenceRun), sync.OnceValue(c.findCleanPlan)
	if c.reordered {
		c.unpairTraded(nil)
	}
	return c
}

// block returns the resource's block. The configuration must be available.
func (c change) block() config.Resource {
	if c.written == nil {
		found := c.configuration().Resource(c.resource.Address)
		c.written = &found
	}
	return *c.written
}

// once answers a question about a path the first time that it is asked, and remembers the answer.
func (c change) once(topic string, path value.Path, answer func() evidence.Tristate) evidence.Tristate {
	key := question{topic, path.String()}
	result, known := c.answers[key]
	if !known {
		result = answer()
		c.answers[key] = result
	}
	return result
}

// byStates classifies an update or a replacement.
func (c change) byStates() Finding {
	reason := c.classifyChange(reasonRules)
	hasReason := reason.Verdict != ""
	var finding Finding
	if !c.Prior.Present() || !c.Planned.Present() {
		finding = c.byRequest(hasReason)
	} else if differences := c.differences(); len(differences) == 0 && c.resource.Action == evidence.Update {
		finding = c.invisible()
	} else {
		finding = c.byAttributes(differences, hasReason)
	}
	reasonDecides := finding.Cause == NoValues || finding.Cause == Unexplained || rank(reason) >= rank(finding.Result)
	// A tainted object is planned from nothing, so whatever differs only follows.
	reasonDecides = reasonDecides || (reason.Cause == TaintedAgain && !finding.Proved)
	if hasReason && reasonDecides {
		finding.Result = reason
	}
	finding.Unmarks = c.resource.Action == evidence.Update && len(c.marksRemoved()) > 0
	return finding
}

// byAttributes classifies each causing attribute, and gives the change the least harmless of their results.
func (c change) byAttributes(differences []Difference, hasReason bool) Finding {
	var forcing []Difference
	if !hasReason {
		forcing = c.equalButForcing(differences)
	}
	c.markCausing(differences, hasReason || len(forcing) > 0)
	for i := range differences {
		if d := &differences[i]; d.Causing {
			d.Result = c.classifyAttribute(d)
			d.Drifted = c.drifted(*d)
		}
	}
	c.demoteFollowers(differences)
	differences = append(differences, forcing...)
	slices.SortStableFunc(differences, func(a, b Difference) int { return weight(b) - weight(a) })
	if len(differences) > 0 && differences[0].Cause == PlansUnknown {
		if argument, found := c.overriddenArgument(); found {
			differences = slices.Insert(differences, 0, argument)
		}
	}

	finding := Finding{Differences: differences}
	if len(differences) == 0 || !differences[0].Causing {
		finding.Result = c.classifyChange([]Rule{unexplained})
		return finding
	}
	finding.Result = differences[0].Result
	finding.CausedBy = nil
	for _, d := range differences {
		finding.Recurring = finding.Recurring || d.recurring
		finding.CausedBy = append(finding.CausedBy, d.CausedBy...)
	}
	slices.SortFunc(finding.CausedBy, address.Compare)
	finding.CausedBy = slices.Compact(finding.CausedBy)
	finding.Otherwise = c.otherwiseByAttributes(finding)
	return finding
}

// weight sorts the attribute that decides the verdict first. Among equal verdicts that is a proved one, then one that
// forces a replacement, then one that the user wrote.
func weight(d Difference) int {
	if !d.Causing {
		return 0
	}
	weight := rank(d.Result) + 1
	tieBreakers := []bool{d.Proved, d.Forces, d.configured == evidence.Yes, d.Equivalence.Kind != alike.Emptiness}
	for _, counts := range tieBreakers {
		if weight *= 2; counts {
			weight++
		}
	}
	return weight
}
