package report

import (
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file tells a provider's maintainer what is usually done about a cause.
// The names are those of terraform-plugin-sdk v2.41 and terraform-plugin-framework v1.19.

// The framework asks for semantic equality after Create, Read and Update, and keeps the earlier value where it holds.
// It never asks while planning.
var respelled = document.Mend{
	SDKv2: "give the attribute a `DiffSuppressFunc` that takes both spellings for one value, with `DiffSuppressOnRefresh` " +
		"for a primitive; or store one spelling with a `StateFunc`.",
	Framework: "give the attribute a custom type with semantic equality, such as `StringValuableWithSemanticEquals`, " +
		"so that Create, Read and Update keep the configured spelling.",
}

var plansEmpty = document.Mend{
	SDKv2:     "plan no empty value where state and configuration are null: look at the `Default`, and at `CustomizeDiff`.",
	Framework: "drop the `Default` or plan modifier that turns null into an empty value, or store that value in `UpgradeState`.",
}

var mendsByCause = map[diagnose.Cause]document.Mend{
	diagnose.Cause(alike.JSONFormat): {
		SDKv2: "set `DiffSuppressFunc: structure.SuppressJsonDiff` with `DiffSuppressOnRefresh`, " +
			"or normalise the string in a `StateFunc`.",
		Framework: "use a custom type with semantic equality, such as `jsontypes.Normalized`.",
	},
	diagnose.Cause(alike.Order): {
		SDKv2: "make a list whose order means nothing a `TypeSet`, or keep the stored order in Read; " +
			"for a list inside a string, use a `DiffSuppressFunc`.",
		Framework: "make a list whose order means nothing a set, or give it a custom type with semantic equality.",
	},
	diagnose.Cause(alike.Emptiness): {
		SDKv2: "store the same in Create and in Read: `d.Set` no empty value for an argument that is not set, " +
			"or make it `Optional` and `Computed`.",
		Framework: "in Read, keep the prior null or empty value where the API returns the other.",
	},
	diagnose.EmptyBlock: {
		SDKv2:     "in Read, keep the block as it is stored where the API returns an empty one or none, or make it `Computed`.",
		Framework: "in Read, keep the prior block where the API returns an empty one or none.",
	},
	diagnose.APIDefault: {
		SDKv2:     "make the attribute `Optional` and `Computed`, so that the API's value stands where none is configured.",
		Framework: "make the attribute `Optional` and `Computed`, with the `UseStateForUnknown` plan modifier.",
	},
	diagnose.NewDefault: {
		SDKv2:     "store the `Default` in existing states, in Read or in one of the `StateUpgraders`; or make it `Computed` instead.",
		Framework: "store the `Default` in existing states, in Read or in `UpgradeState`.",
	},
	diagnose.PlansUnknown: {
		SDKv2: "set a `Computed` attribute in Create and in Read, even when it is empty, " +
			"and call `SetNewComputed` in `CustomizeDiff` only when an input has changed.",
		Framework: "add the `UseStateForUnknown` plan modifier, and plan an unknown in `ModifyPlan` only when an input has changed.",
	},
	diagnose.NotReadBack: {
		SDKv2:     "in Read, leave the stored value alone where the API does not return it, rather than `d.Set` an empty one.",
		Framework: "in Read, keep the prior state's value where the API does not return it.",
	},
	diagnose.ImportGap: {
		SDKv2:     "set the attribute in Read or in the `Importer`; if the API cannot tell it, add a `DiffSuppressFunc` for that case.",
		Framework: "set the attribute in Read or in `ImportState`; if the API cannot tell it, use `RequiresReplaceIf` for that case.",
	},
	diagnose.NotHonoured: {
		SDKv2:     "send the attribute in Create and Update. If the API will not take the value, refuse it in a `ValidateDiagFunc`.",
		Framework: "send the attribute in Create and Update. If the API will not take the value, refuse it in `Validators`.",
	},
	diagnose.ReadSaysGone: {
		SDKv2:     "check that Read looks for the id that Create stored, and calls `d.SetId(\"\")` only when the object is gone.",
		Framework: "check that Read looks for the id that Create stored, and calls `RemoveResource` only when the object is gone.",
	},
	diagnose.ExpandedShorthand: {
		SDKv2:     "in Read, keep the stored shorthand where the API returns all that it stands for.",
		Framework: "give the attribute a custom type whose semantic equality takes the shorthand for all that it stands for.",
	},
	diagnose.TaintedAgain: {
		SDKv2:     "find why Create returns an error after `d.SetId`, which taints the object.",
		Framework: "have Create return each planned value as it was planned, and no error once the object exists.",
	},
}

// mendsByStage serve the causes that tell where a value went wrong, but not how.
var mendsByStage = map[diagnose.Stage]document.Mend{
	diagnose.AtUpgrade: {
		SDKv2:     "have the `StateUpgraders` carry the value over, and give a new attribute the value that a plan will.",
		Framework: "have `UpgradeState` carry the value over, and give a new attribute the value that a plan will.",
	},
	diagnose.AtRead: {
		SDKv2:     "check that Read sets the attribute from the field that Create and Update send, and in the same form.",
		Framework: "check that Read sets the attribute from the field that Create and Update send, and in the same form.",
	},
	diagnose.AtPlan: {
		SDKv2:     "check the attribute's `Default` and `StateFunc`, and `CustomizeDiff`, against states that earlier versions wrote.",
		Framework: "check the attribute's `Default` and `PlanModifiers`, and `ModifyPlan`, against states that earlier versions wrote.",
	},
	diagnose.AtApply: {
		SDKv2:     "have Create and Update store the value that was planned, or take both for one in a `DiffSuppressFunc`.",
		Framework: "have Create and Update return the value that was planned, or give it a custom type with semantic equality.",
	},
}

// mendFor is empty for what is not the provider's doing, and where neither the cause nor the call says enough.
func mendFor(j diagnose.Judgement) document.Mend {
	if j.Origin != diagnose.ByProvider {
		return document.Mend{}
	}
	switch {
	case j.Stage == diagnose.AtUpgrade:
		// Whatever the values look like, no other call sees them in time.
		return mendsByStage[j.Stage]
	case j.Stage == diagnose.AtPlan && j.Cause == diagnose.Cause(alike.Emptiness):
		return plansEmpty
	}
	if mend, listed := mendsByCause[j.Cause]; listed {
		return mend
	}
	for _, spelling := range alike.Spellings {
		if j.Cause == diagnose.Cause(spelling.Kind) {
			return respelled
		}
	}
	return mendsByStage[j.Stage]
}

func faultOf(d diagnose.Difference) *document.Fault {
	if !d.Root || d.Origin != diagnose.ByProvider {
		return nil
	}
	return &document.Fault{Stage: d.Stage, Title: diagnose.Rules[d.Cause].Title, Why: d.Why, Mend: mendFor(d.Judgement)}
}

// sdkOf goes by the resource, since one provider may serve some types with each SDK.
func sdkOf(resource *evidence.Resource) document.SDK {
	switch {
	// Core tolerates a wrong plan or a wrong answer to an apply only from the legacy SDK.
	case len(resource.Defaulted) > 0 || len(resource.ApplyNotes) > 0:
		return document.SDKv2
	case resource.Detail != nil && len(resource.Detail.Hinted) > 0:
		return document.Framework
	default:
		return ""
	}
}
