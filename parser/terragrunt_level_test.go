package parser

import (
	"errors"
	"strings"
	"testing"
)

func TestALogThatTerragruntsLevelEmptiedSaysSo(t *testing.T) {
	const (
		opening = "02:42:54.600 INFO   terraform: TF_LOG: Terraform version: 1.15.5\n" +
			"02:42:54.600 INFO   terraform: TF_LOG: CLI command args: []string{\"plan\"}\n" +
			"02:42:54.610 INFO   terraform: TF_LOG: backend/local: starting Plan operation\n"
		continuation = "02:42:54.833 STDERR terraform:   root - terraform.graphNodeRoot\n"
		escaped      = "02:42:54.840 STDERR terraform: 2026-12-31T02:42:54.840Z [TRACE] vertex \"root\": visit complete\n"
		end          = "02:42:54.900 INFO   terraform: TF_LOG: backend/local: plan operation completed\n"
	)
	for name, log := range map[string]string{
		"the default level":     opening + continuation + end,
		"a record that escaped": opening + continuation + escaped + end,
		"the level error":       continuation,
	} {
		if _, err := Parse(Options{}, Log{Reader: strings.NewReader(log)}); !errors.Is(err, errTerragruntLevel) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
