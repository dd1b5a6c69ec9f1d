package diagnose

import "github.com/tftrace/tftrace/internal/evidence"

// Alone classifies one change by its own states, as if its plan had no other resource and no history.
// Its action must be one that changes something.
func Alone(resource *evidence.Resource) Finding {
	run := &evidence.Run{PlanFinished: true, Resources: []*evidence.Resource{resource}}
	return Run(run, Options{})[0]
}
