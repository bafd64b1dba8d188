GOLANGCI_LINT ?= golangci-lint
BENCH ?= .

# The harness imports the peers, which only its own module file lists.
PEERS := -modfile=harness/peers.mod
# go.mod hides the harness from patterns, so its packages are named one by one.
HARNESS := $(sort $(dir $(wildcard $(addprefix ./harness/,*.go */*.go */*/*.go */*/*/*.go))))
LIBRARY := ./json/... ./internal/engine/...
GENERATOR := internal/engine/simd/_gen

.PHONY: build test test-harness test-e2e test-builds vet lint generate check-generated bench help

build: ## Build ./wirefit
	go build -o wirefit .

test: test-harness ## Run the tests of the library, the command and the harness
	go test ./...

test-harness: ## Run the harness's tests, which download the peers
	go test $(PEERS) $(HARNESS)

test-e2e: ## Run the slow tests of the installed command
	go test -tags e2e -timeout 25m -count 1 .

test-builds: ## Test the library with the race detector, checkptr, purego, 32 bits and Go 1.27
	go test -race $(LIBRARY)
	go test -gcflags=all=-d=checkptr $(LIBRARY)
	go test -tags purego $(LIBRARY)
	GOARCH=386 go test $(LIBRARY)
	GOTOOLCHAIN=go1.27.3 go test $(LIBRARY)

vet: ## Run go vet on everything
	go vet -tags e2e ./...
	go vet $(PEERS) $(HARNESS)
	go -C $(GENERATOR) vet ./...

lint: ## Run golangci-lint on everything
	$(GOLANGCI_LINT) run --build-tags e2e ./...
	GOFLAGS="$$(go env GOFLAGS) -overlay=harness/overlay.json" $(GOLANGCI_LINT) run $(HARNESS)
	cd $(GENERATOR) && $(GOLANGCI_LINT) run ./...

generate: ## Regenerate the generated files
	go generate ./...

check-generated: ## Fail if regenerating changes a file
	@before=$$($(SNAPSHOT)) && $(MAKE) generate && after=$$($(SNAPSHOT)) && \
	if [ "$$before" != "$$after" ]; then git status --short; echo "generated files were out of date"; exit 1; fi

SNAPSHOT = git ls-files --cached --others --exclude-standard | git hash-object --stdin-paths

bench: ## Run the Go benchmarks: make bench BENCH=order/decode/wirefit FLAGS=-cpuprofile=cpu.pprof
	go test $(PEERS) -run '^$$' -bench 'JSON/$(value BENCH)' $(FLAGS) ./harness

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "%-16s %s\n", $$1, $$2 }' Makefile
