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

// askedIf is for a rule whose test is one fact of core's.
func askedIf(holds func(change) bool, why string) func(change) Judgement {
	return func(c change) Judgement {
		if !holds(c) {
			return silent
		}
		return asked(why).provedIf(true)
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
	Advice: Advice{Text: "Check the workspace and the backend, and read the last apply's errors. If the object exists, import it."},
	whole: func(c change) Judgement {
		wasThere := func(p past) bool {
			tried := p.run.BeganApply && p.Action == evidence.Create
			return tried || p.Action == evidence.NoOp || p.Action.Compares()
		}
		switch pasts := c.pasts(); {
		case !c.isNewToState() || c.Base != nil:
			return silent
		case len(pasts) > 0 && wasThere(pasts[0]):
			return asked("The earlier run's configuration had the object too, and this state lacks it.").provedIf(true)
		case c.Unedited:
			return asked("By your word the object is not new in the configuration, yet the state lacks it.").provedIf(true)
		default:
			return silent
		}
	},
}

var added = Rule{
	Cause: Added, Title: "new in the configuration",
	Advice: Advice{Text: "Review it as an edit. If the object exists already, add an `import` or a `moved` block."},
	whole:  askedIf(change.isNewToState, "The configuration has the object, and the state does not."),
}

var removed = Rule{
	Cause: Removed, Title: "no longer in the configuration",
	Advice: Advice{Text: "Review it as an edit. If it was only renamed, add a `moved` block."},
	whole:  askedIf(change.leavesTheState, "The state has the object, and the configuration no longer does."),
}

var deposed = Rule{
	Cause: Deposed, Title: "left over from a replacement",
	Advice: Advice{Text: "Check that nothing still uses the old object. The next apply finishes the earlier replacement."},
	whole: askedIf(func(c change) bool { return c.leavesTheState() && c.resource.Deposed != "" },
		"An earlier create_before_destroy could not remove this old object."),
}

var destroying = Rule{
	Cause: Destroying, Title: "a destroy plan",
	Advice: Advice{Text: "Apply only if you mean to destroy it."},
	whole:  askedIf(func(c change) bool { return c.leavesTheState() && c.Destroy }, "The plan was made to destroy."),
}

var tainted = Rule{
	Cause: Tainted, Title: "tainted",
	Advice: Advice{Text: "If you have checked that the object is whole, `{tool} untaint` keeps it."},
	whole: askedIf(func(c change) bool { return c.replacedFor(evidence.Tainted) },
		"The object is tainted, by a failed create or by `terraform taint`."),
}

var taintedAgain = Rule{
	Cause: TaintedAgain, Title: "tainted by every apply",
	LookAlike: "a provisioner that keeps failing",
	Advice: Advice{
		Text:   "Read the error of the last apply: another would replace the object and taint it again. If it is whole, `{tool} untaint` keeps it.",
		Report: true, NoEdit: true,
	},
	whole: func(c change) Judgement {
		applies := slices.DeleteFunc(c.pasts(), func(p past) bool { return !p.run.BeganApply || !p.Action.Changes() })
		if !c.replacedFor(evidence.Tainted) || len(applies) == 0 || applies[0].run.CleanApply {
			return silent
		}
		switch last := applies[0]; {
		case last.ApplyRejected:
			return suspect(AtApply, "The last apply tainted the object, because core rejected the provider's answer.").recurring()
		case last.Action == evidence.Replace && (last.Reason == evidence.Tainted || !last.states().Prior.Present()):
			return suspect(AtApply, "The last apply replaced the object and failed, and the new one is tainted too.").recurring()
		default:
			return silent
		}
	},
}

var requested = Rule{
	Cause: Requested, Title: "asked for with -replace",
	Advice: Advice{Text: "Plan without `-replace` to keep it."},
	whole: askedIf(func(c change) bool { return c.replacedFor(evidence.Requested) },
		"The plan was run with `-replace` for this address."),
}

var checkBlock = Rule{
	Cause: CheckBlock, Title: "read again for a check block",
	Advice: Advice{Text: "Nothing: it changes no object."},
	whole: askedIf(func(c change) bool {
		return c.resource.Action == evidence.Read && c.resource.Reason == evidence.CheckBlock
	},
		"A check block reads its data source again during every apply."),
}
