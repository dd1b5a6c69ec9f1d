package tracelog

import "fmt"

// maxKept bounds what is kept of all logs. A plan of 3,000 instances with dump files takes about 10 MB.
const maxKept = 256 << 20

// The bytes that each thing takes beside its text, roughly.
const (
	runCost    = 4096
	objectCost = 512
	entryCost  = 160
	edgeCost   = 48
)

var errTooLarge = fmt.Errorf("its runs, resources and calls pass the limit of %d MiB: "+
	"give fewer runs, or plan a part with -target", maxKept>>20)

// budget counts what is kept. The runs share it with their scanner.
type budget struct{ kept int }

func (b *budget) spend(cost int) { b.kept += cost }

// refused returns why the input is refused, or nil.
func (sc *Scanner) refused() error {
	if sc.refusal == nil && sc.budget.kept > maxKept {
		return errTooLarge
	}
	return sc.refusal
}
