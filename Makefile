# build, demo and test need only Go and make. e2e, soak, bench and fixtures also run real Terraform,
# which scripts/tools installs with micromamba.

VERSION ?= $(shell sed -n 's/^var version = "\(.*\)"/\1/p' cmd/tftrace/version.go)
FUZZTIME ?= 10s
SOAK_CHANGES ?= 10000
SOAK_RESOURCES ?= 250
SOAK_SEED ?= 1
SOAK_TRIALS ?= 1000
TFTRACE_TOOLS ?= .tools
# Tests run in their own directories, so they need the absolute path.
override TFTRACE_TOOLS := $(if $(filter /%,$(firstword $(TFTRACE_TOOLS))),,$(CURDIR)/)$(TFTRACE_TOOLS)
export TFTRACE_TOOLS

LINTER_VERSION := v2.15.0
LINTER_DIR := $(TFTRACE_TOOLS)/golangci-lint-$(LINTER_VERSION)/bin

.PHONY: build demo test lint vet tools e2e soak bench fuzz fixtures dist clean

build:
	go build -ldflags "-X main.version=$(VERSION)" -o bin/tftrace ./cmd/tftrace

demo: build
	cd fixtures/demo-plain && ../../bin/tftrace < trace.log

test:
	go test ./...

lint:
	@test -x "$(LINTER_DIR)/golangci-lint" || \
		GOBIN="$(LINTER_DIR)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)
	"$(LINTER_DIR)/golangci-lint" run ./...
	cd fixtures/quirk && "$(LINTER_DIR)/golangci-lint" run ./...

vet:
	go vet -tags e2e ./...
	go vet -C fixtures/quirk ./...

tools:
	scripts/tools

e2e: tools
	go test -tags e2e -count=1 -timeout 30m ./e2e/...

# SOAK narrows the run, and another seed makes other work, as in: make soak SOAK="edits patches" SOAK_SEED=2
# SOAK_CHANGES and SOAK_RESOURCES size the check proof; SOAK_TRIALS sizes variables, edits and patches.
soak: build tools
	go run ./tools/soak -seed $(SOAK_SEED) -changes $(SOAK_CHANGES) -resources $(SOAK_RESOURCES) \
		-trials $(SOAK_TRIALS) $(SOAK)

# BENCH narrows the run, as in: make bench BENCH="text json"
bench: tools
	go run ./tools/bench $(BENCH)

fuzz:
	scripts/fuzz $(FUZZTIME)

# SCENARIOS narrows the recording, as in: make fixtures SCENARIOS=quirk-upgrade
fixtures:
	fixtures/record $(SCENARIOS)

dist:
	go run ./tools/dist $(VERSION)

clean:
	rm -rf bin dist
