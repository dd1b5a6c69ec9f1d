package recorder

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// setForCore are the variables that the recorder sets or unsets for core alone.
var setForCore = []string{
	reattachVariable, automationVariable, "TF_LOG", "TF_LOG_CORE", "TF_LOG_PROVIDER", terraform.ExtraLogVariable,
}

var sdkLogLevels = []string{
	"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_HELPER_SCHEMA", "TF_LOG_SDK_MUX",
}

// providerEnv turns core's environment into the one that a provider would have had without the recorder.
// The result is sorted, so that two can be compared.
func providerEnv(core []string, user terraform.Env, callerLogs bool) []string {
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
	if !callerLogs {
		turnOffLogs(values)
	}
	var env []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		env = append(env, name+"="+values[name])
	}
	return env
}

// turnOffLogs turns off the logs that nobody has asked for.
func turnOffLogs(env map[string]string) {
	// Dump files would put the provider block on disk, and a log file its credentials.
	delete(env, "TF_LOG_SDK_PROTO_DATA_DIR")
	delete(env, "TF_LOG_PATH")
	// The SDK's own trace only narrates the calls that are recorded whole, and writing it takes a provider longer
	// than answering them.
	if env["TF_LOG_SDK"] == "" {
		for _, name := range sdkLogLevels {
			env[name] = cmp.Or(env[name], "warn")
		}
	}
}

// automationVariable keeps Terraform from saying what to do next.
const automationVariable = "TF_IN_AUTOMATION"
