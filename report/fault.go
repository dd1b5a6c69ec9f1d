package report

import (
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file gathers what a bug report tells the provider's maintainer.

func faultOf(d diagnose.Difference) *document.Fault {
	if !d.Causing || d.Origin != diagnose.ByProvider {
		return nil
	}
	return &document.Fault{Stage: d.Stage, Title: d.Rule().Title, Why: d.Why, ProviderFix: d.ProviderFix()}
}

// sdkOf goes by the resource, since one provider may serve some types with each SDK.
func sdkOf(resource *evidence.Resource) document.SDK {
	switch {
	// Core tolerates a wrong plan or a wrong answer to an apply only from the legacy SDK.
	case len(resource.Defaulted) > 0 || len(resource.ApplyNotes) > 0:
		return document.SDKv2
	case resource.Detail != nil && len(resource.Detail.LoggedChanges) > 0:
		return document.Framework
	default:
		return ""
	}
}
