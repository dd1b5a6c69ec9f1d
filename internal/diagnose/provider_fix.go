package diagnose

import "cmp"

// ProviderFix is what a provider's maintainer usually does about a cause, in each SDK. Backticks mark inline code.
// The names are those of terraform-plugin-sdk v2.41 and terraform-plugin-framework v1.19.
type ProviderFix struct{ SDKv2, Framework string }

// ProviderFix is empty for what is not the provider's doing, and where neither the cause nor the stage says enough.
func (r Result) ProviderFix() ProviderFix {
	switch {
	case r.Origin != ByProvider:
		return ProviderFix{}
	case r.Stage == AtUpgrade:
		// Whatever the cause, only the state upgrader sees the stored value before it is lost.
		return fixesByStage[AtUpgrade]
	default:
		return cmp.Or(r.Rule().ProviderFix, fixesByStage[r.Stage])
	}
}

// fixesByStage serve the rules without a ProviderFix, which know the call that went wrong, but not how.
var fixesByStage = map[Stage]ProviderFix{
	AtUpgrade: {
		SDKv2: "have the `StateUpgraders` carry the value over, " +
			"and give a new attribute the value that a plan will.",
		Framework: "have `UpgradeState` carry the value over, and give a new attribute the value that a plan will.",
	},
	AtRead: {
		SDKv2: "check that Read sets the attribute from the field that Create and Update send, " +
			"and in the same form.",
		Framework: "check that Read sets the attribute from the field that Create and Update send, " +
			"and in the same form.",
	},
	AtPlan: {
		SDKv2: "check the attribute's `Default` and `StateFunc`, and `CustomizeDiff`, " +
			"against states that earlier versions wrote.",
		Framework: "check the attribute's `Default` and `PlanModifiers`, and `ModifyPlan`, " +
			"against states that earlier versions wrote.",
	},
	AtApply: {
		SDKv2: "have Create and Update store the value that was planned, " +
			"or take both for one in a `DiffSuppressFunc`.",
		Framework: "have Create and Update return the value that was planned, " +
			"or give it a custom type with semantic equality.",
	},
}
