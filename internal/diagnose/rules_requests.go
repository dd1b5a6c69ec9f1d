package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
)

// The causes that core itself names.
const (
	Added        Cause = "added-to-config"
	NotInState   Cause = "missing-from-state"
	Removed      Cause = "removed-from-config"
	Deposed      Cause = "deposed-object"
	Destroying   Cause = "destroy-requested"
	Tainted      Cause = "tainted"
	TaintedAgain Cause = "tainted-again"
	Requested    Cause = "replace-requested"
	CheckBlock   Cause = "check-block"
)

// realIf makes a test that gives a proved verdict of real when a fact from core holds.
func realIf(holds func(change) bool, why string) func(change) Result {
	return func(c change) Result {
		if !holds(c) {
			return noMatch
		}
		return realChange(why).provedIf(true)
	}
}

func (c change) replacedFor(reason evidence.Reason) bool {
	return c.resource.Action == evidence.Replace && c.resource.Reason == reason
}

func (c change) leavesTheState() bool {
	return c.resource.Action == evidence.Delete || c.resource.Action == evidence.Forget
}

func (c change) isNewToState() bool {
	return c.resource.Action == evidence.Create && c.resource.InState == evidence.No
}

var notInState = Rule{
	Cause: NotInState, Title: "missing from the state",
	Advice: Advice{
		Text: "Check the workspace and the backend, and read the last apply's errors. If the object exists, import it.",
	},
	matchChange: func(c change) Result {
		wasThere := func(p earlierObject) bool {
			tried := p.run.BeganApply && p.Action == evidence.Create
			return tried || p.Action == evidence.NoOp || p.Action.Compares()
		}
		switch earlierObjects := c.earlierObjects(); {
		case !c.isNewToState() || c.Base != nil:
			return noMatch
		case len(earlierObjects) > 0 && wasThere(earlierObjects[0]):
			return realChange("The earlier run's configuration had the object too, " +
				"and this state lacks it.").provedIf(true)
		case c.Unedited:
			return realChange("With `--unedited` the object is not new in the configuration, " +
				"yet the state lacks it.").provedIf(true)
		default:
			return noMatch
		}
	},
}

var added = Rule{
	Cause: Added, Title: "new in the configuration",
	Advice: Advice{
		Text: "Review it as an edit. If the object exists already, add an `import` or a `moved` block.",
	},
	matchChange: realIf(change.isNewToState, "The configuration has the object, and the state does not."),
}

var removed = Rule{
	Cause: Removed, Title: "no longer in the configuration",
	Advice:      Advice{Text: "Review it as an edit. If it was only renamed, add a `moved` block."},
	matchChange: realIf(change.leavesTheState, "The state has the object, and the configuration no longer does."),
}

var deposed = Rule{
	Cause: Deposed, Title: "left over from a replacement",
	Advice: Advice{
		Text: "Check that nothing still uses the old object. The next apply finishes the earlier replacement.",
	},
	matchChange: realIf(func(c change) bool { return c.leavesTheState() && c.resource.Deposed != "" },
		"An earlier create_before_destroy could not remove this old object."),
}

var destroying = Rule{
	Cause: Destroying, Title: "a destroy plan",
	Advice: Advice{Text: "Apply only if you mean to destroy it."},
	matchChange: func(c change) Result {
		switch {
		case c.leavesTheState() && c.Destroy:
			return realChange("The plan was made to destroy.").provedIf(true)
		case c.deletesForNoReason:
			return realChange("The plan only deletes, and gives no reason: since Terraform 1.2, " +
				"only a plan made with `-destroy` does that.").provedIf(true)
		default:
			return noMatch
		}
	},
}

// deletesForNoReason finds a destroy plan in a whole printed plan or in `plan -json`, neither of which names the mode.
// The log and the plan JSON set Run.Destroy.
func deletesForNoReason(run *evidence.Run) bool {
	isPrinted := run.Has(evidence.PlanText) || run.Has(evidence.PlanStream)
	namesMode := run.Has(evidence.Log) || run.HasWholePlan()
	givesNoReasons := run.Tool.Version != "" && !run.Tool.Since("1.2")
	if !isPrinted || namesMode || givesNoReasons || run.Excerpt || run.Incomplete {
		return false
	}
	return !slices.ContainsFunc(run.Resources, func(r *evidence.Resource) bool {
		return r.Action.Changes() && (r.Action != evidence.Delete || r.Reason != evidence.NoReason)
	})
}

var tainted = Rule{
	Cause: Tainted, Title: "tainted",
	Advice: Advice{Text: "If you have checked that the object is whole, `{tool} untaint` keeps it."},
	matchChange: realIf(func(c change) bool { return c.replacedFor(evidence.Tainted) },
		"The object is tainted, by a failed create or by `terraform taint`."),
}

var taintedAgain = Rule{
	Cause: TaintedAgain, Title: "tainted by every apply",
	FalsePositive: "a provisioner that keeps failing",
	Advice: Advice{
		Text: "Read the error of the last apply: another would replace the object and taint it again. " +
			"If it is whole, `{tool} untaint` keeps it.",
		Report: true, NoEdit: true,
	},
	ProviderFix: ProviderFix{
		SDKv2:     "find why Create returns an error after `d.SetId`, which taints the object.",
		Framework: "have Create return each planned value as it was planned, and no error once the object exists.",
	},
	Remedy: Remedy{Confirm: ByAdvice},
	matchChange: func(c change) Result {
		applies := slices.DeleteFunc(c.earlierObjects(), func(p earlierObject) bool {
			return !p.run.BeganApply || !p.Action.Changes()
		})
		if !c.replacedFor(evidence.Tainted) || len(applies) == 0 || applies[0].run.CleanApply {
			return noMatch
		}
		switch last := applies[0]; {
		case last.ApplyRejected:
			return suspect(AtApply, "The last apply tainted the object, "+
				"because core rejected the provider's answer.").recurring()
		case last.Action == evidence.Replace && (last.Reason == evidence.Tainted || !last.states().Prior.Present()):
			return suspect(AtApply, "The last apply replaced the object and failed, "+
				"and the new one is tainted too.").recurring()
		default:
			return noMatch
		}
	},
}

var requested = Rule{
	Cause: Requested, Title: "asked for with -replace",
	Advice: Advice{Text: "Plan without `-replace` to keep it."},
	matchChange: realIf(func(c change) bool { return c.replacedFor(evidence.Requested) },
		"The plan was run with `-replace` for this address."),
}

var checkBlock = Rule{
	Cause: CheckBlock, Title: "read again for a check block",
	Advice: Advice{Text: "Nothing: it changes no object."},
	matchChange: realIf(func(c change) bool {
		return c.resource.Action == evidence.Read && c.resource.Reason == evidence.CheckBlock
	},
		"A check block reads its data source again during every apply."),
}
