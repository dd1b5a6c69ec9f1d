package terraform

import (
	"bufio"
	"os"
	"strings"
)

// A command may start Terraform by a path, past the shims. Its plan cannot be recorded, but must not go unnoticed.
// So the command's environment names a file to which every such process logs, and the shims take that away again.

// ExtraLogVariable names an existing file to which Terraform 1.1 and later, and OpenTofu, append their trace log,
// whatever TF_LOG says.
const ExtraLogVariable = "TF_TEMP_LOG_PATH"

const unshimmedLog = "unshimmed.log"

// UnshimmedPlans returns the program of each plan that the command started without a shim.
func (s *Shims) UnshimmedPlans() ([]string, error) {
	log, err := os.Open(s.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	var programs []string
	for lines := bufio.NewReader(log); ; {
		line, err := lines.ReadString('\n')
		// A provider's line that quotes such a line has its own name after the level.
		if words := loggedCommandLine(line); len(words) > 0 && strings.Contains(line, "[INFO]  CLI args: ") {
			if _, plans := PlanArguments(words[1:]); plans {
				programs = append(programs, words[0])
			}
		}
		if err != nil {
			return programs, nil
		}
	}
}
