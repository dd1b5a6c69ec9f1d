package tracelog

import (
	"bytes"
	"errors"
	"slices"
	"strings"
)

// This file reads the log that a provider's acceptance tests write to TF_ACC_LOG_PATH. Each test runs Terraform a dozen
// times for each step, and ends with a destroy that cleans up, whether it passed or not.

// acceptanceTest is one run of a test function.
type acceptanceTest struct {
	name, step string
	// failing is set from the record of its error on, and passed by its last line, which a failed test never logs.
	failing, passed bool
}

// cutSDKLogger takes `sdk.proto: ` off a text record. A provider that runs inside a test has no logger of core's
// before it.
func cutSDKLogger(head []byte) ([]byte, bool) {
	if len(head) == 0 || head[0] != 's' || !bytes.HasPrefix(head, []byte("sdk.")) {
		return nil, false
	}
	_, message, found := bytes.Cut(head, []byte(": "))
	return message, found
}

func fromTestFramework(r record) bool {
	const logger = "sdk.helper_resource"
	return bytes.HasPrefix(r.Head, []byte(logger)) || (r.IsJSON() && r.Field("@module") == logger)
}

func (s *stream) testStarts(r record) {
	if fromTestFramework(r) {
		s.budget.spend(entryCost + len(r.head))
		s.test = &acceptanceTest{name: r.Field("test_name")}
		s.tests = append(s.tests, s.test)
	}
}

var errParallelTests = errors.New("several acceptance tests wrote into it at once, " +
	"and Terraform's lines name no test: " +
	"run one test, add `-parallel 1`, or give each its own log with TF_LOG_PATH_MASK=%s.log")

// testContinues reads any later line that names its test.
func (s *stream) testContinues(r record) {
	if s.test == nil || !fromTestFramework(r) {
		return
	}
	if r.Field("test_name") != s.test.name {
		s.refusal = errParallelTests
	}
	if step := r.Field("test_step_number"); step != "" && strings.Trim(step, "0123456789") == "" {
		s.test.step = step
	}
}

func (s *stream) testFails(r record) {
	if s.test == nil || !fromTestFramework(r) {
		return
	}
	s.test.failing = true
	// A JSON record holds the lines that a text record has below it.
	if r.IsJSON() {
		for line := range strings.Lines(r.Field("error")) {
			s.errorLine([]byte(line))
		}
	}
}

func (s *stream) testPasses(r record) {
	if s.test != nil && fromTestFramework(r) {
		s.testContinues(r)
		s.test.passed = true
	}
}

// testsToReport returns the tests that failed when they last ran, or else the last test.
func (sc *Scanner) testsToReport() []*acceptanceTest {
	var failed []*acceptanceTest
	ranAgain := map[string]bool{}
	for _, test := range slices.Backward(sc.tests) {
		if !test.passed && !ranAgain[test.name] {
			failed = append(failed, test)
		}
		ranAgain[test.name] = true
	}
	if len(failed) == 0 {
		return sc.tests[len(sc.tests)-1:]
	}
	return failed
}

// separateTests drops each clean-up, and the runs of other tests than those to report.
// Several tests become a unit each.
func (sc *Scanner) separateTests() {
	if len(sc.tests) == 0 {
		return
	}
	reported, runs := sc.testsToReport(), sc.Units[""]
	delete(sc.Units, "")
	for _, run := range runs {
		// A step that destroys does so by `plan -destroy`.
		if test := run.test; test != nil && (run.Command == "destroy" || !slices.Contains(reported, test)) {
			continue
		}
		if run.test != nil {
			run.InAcceptanceTest = true
			run.Warn("%s", run.test.outcome())
			if len(reported) > 1 {
				run.Unit = run.test.name
			}
		}
		sc.Units[run.Unit] = append(sc.Units[run.Unit], run)
	}
}

func (t *acceptanceTest) outcome() string {
	outcome := "passed"
	if !t.passed {
		outcome = strings.TrimSuffix("failed in step "+t.step, " in step ")
	}
	return "The acceptance test " + t.name + " " + outcome + ". This is its last plan before the clean-up."
}
