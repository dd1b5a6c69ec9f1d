package diagnose

import (
	"cmp"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
)

// This file turns each alike.Normalisation into a rule. Its test, advice and false positive stand in package alike.

func causeOf(kind alike.Kind) Cause { return Cause(kind) }

var normalisationRules = func() []Rule {
	var rules []Rule
	for _, normalisation := range alike.Normalisations {
		// Emptiness has a rule of its own, nullOrEmpty.
		if normalisation.Kind != alike.Emptiness {
			rules = append(rules, normalisationRule(normalisation))
		}
	}
	return rules
}()

// semanticEquality is the fix for most normalisations. The framework checks semantic equality after Create, Read and
// Update, and keeps the earlier value where it holds. It never checks while planning.
var semanticEquality = ProviderFix{
	SDKv2: "give the attribute a `DiffSuppressFunc` that takes both formats for one value, with " +
		"`DiffSuppressOnRefresh` for a primitive; or store one format with a `StateFunc`.",
	Framework: "give the attribute a custom type with semantic equality, such as `StringValuableWithSemanticEquals`, " +
		"so that Create, Read and Update keep the configured format.",
}

func normalisationRule(normalisation alike.Normalisation) Rule {
	return Rule{
		Cause: causeOf(normalisation.Kind), Title: normalisation.Title, FalsePositive: normalisation.FalsePositive,
		Advice: Advice{Text: normalisation.Advice, Report: true, Ignore: normalisation.Ignorable},
		ProviderFix: ProviderFix{
			SDKv2:     cmp.Or(normalisation.SDKv2Fix, semanticEquality.SDKv2),
			Framework: cmp.Or(normalisation.FrameworkFix, semanticEquality.Framework),
		},
		Remedy: Remedy{Patch: WriteEquivalent},
		matchAttribute: func(_ change, d *Difference) Result {
			switch {
			case d.Equivalence.Kind != normalisation.Kind:
				return noMatch
			case d.refreshed == evidence.Yes:
				return suspect(AtRead, "The refresh brought what looks like the same value in another format.")
			default:
				return suspect("", cmp.Or(normalisation.Suspicion, "The prior and the planned value look like one "+
					"value in two formats."))
			}
		},
	}
}
