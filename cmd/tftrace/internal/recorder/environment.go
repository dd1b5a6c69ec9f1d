package recorder

import (
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// setForCore are the variables that the recorder sets or unsets for core alone.
var setForCore = []string{reattachVariable, automationVariable, "TF_LOG", "TF_LOG_CORE", "TF_LOG_PROVIDER"}

var sdkLogLevels = []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_HELPER_SCHEMA", "TF_LOG_SDK_MUX"}

// providerEnv turns core's environment into the one that a provider would have had without the recorder.
// The result is sorted, so that two can be compared.
func providerEnv(core []string, user terraform.Env) []string {
	values := map[string]string{}
	for _, variable := range core {
		// On Windows a name may begin with an equals sign.
		if end := strings.Index(variable[min(1, len(variable)):], "="); end >= 0 {
			values[variable[:end+1]] = variable[end+2:]
		}
	}
	for _, name := range setForCore {
		delete(values, name)
		if users, isSet := user.Lookup(name); isSet {
			values[name] = users
		}
	}
	// Dump files would put the provider block on disk, and a log file its credentials.
	delete(values, "TF_LOG_SDK_PROTO_DATA_DIR")
	delete(values, "TF_LOG_PATH")
	// Unless the user asks for it, the SDK's own trace is off: it only narrates the calls that are recorded whole,
	// and writing it takes a provider longer than answering them.
	if values["TF_LOG_SDK"] == "" {
		for _, name := range sdkLogLevels {
			if values[name] == "" {
				values[name] = "warn"
			}
		}
	}
	var env []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		env = append(env, name+"="+values[name])
	}
	return env
}

// automationVariable keeps Terraform from saying what to do next.
const automationVariable = "TF_IN_AUTOMATION"
