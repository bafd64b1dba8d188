GOLANGCI_LINT ?= golangci-lint
BENCH ?= .

MODULE := github.com/wirefit/wirefit
LIBRARY := ./...
CODECS := ./json ./msgpack ./proto ./protojson ./internal/engine/marshal
COMMAND := ./cmd/wirefit/...
# The harness imports the peers, which only its own module file lists.
PEERS_GO := GOWORK=off go -C cmd/wirefit
PEERS := -modfile=harness/peers.mod
# The command's go.mod hides the harness from patterns, so its packages are named one by one.
HARNESS := $(filter-out ./harness/_run/%,$(patsubst cmd/wirefit/%,./%,$(sort $(dir \
	$(wildcard $(addprefix cmd/wirefit/harness/,*.go */*.go */*/*.go */*/*/*.go))))))
NEXT_GO := go1.27.3
# The packages with files that only that toolchain builds.
NEXT_GO_LIBRARY := ./json/... ./internal/engine/jsonrules
NEXT_GO_HARNESS := ./harness/peer/wirefitjsonv2 ./harness/benchmark
# This workspace has the next release of protobuf-go, for its runtime and its generator.
# go install builds the command with that release too.
NEXT_PROTOBUF := $(CURDIR)/internal/prototest/next.work
GENERATOR := internal/engine/simd/_gen

.PHONY: build test test-harness test-e2e test-browser test-builds vet lint tidy generate check-generated bench help

build: ## Build ./wirefit
	go build -o wirefit ./cmd/wirefit

test: test-harness ## Run the tests of the library, the command, the harness, rpc and the examples
	go test $(LIBRARY) $(COMMAND)
	go -C rpc test ./...
	go -C examples/orders test ./...
	go -C examples/pipeline test ./...

test-harness: ## Run the harness's tests, which download the peers
	$(PEERS_GO) test $(PEERS) $(HARNESS)

test-e2e: ## Run the slow tests of the installed command
	go test -tags e2e -timeout 40m -count 1 ./cmd/wirefit/e2e

BROWSER_TESTS := $(addprefix ./cmd/wirefit/internal/bench/,report load/view sweep/view)
test-browser: ## Test the HTML reports in Chromium, from PATH or CHROMIUM
	go test -tags browser -run Browser -count 1 $(BROWSER_TESTS) $(FLAGS)

# Without go.work, the library gets the oldest versions that its go.mod allows. The tag
# protoopaque gives hybrid messages the opaque layout, which differs again under -race.
test-builds: ## Test the library with the race detector, checkptr, checkbounds, checkarena, GOGC=1, each vector path, purego, 32 bits, Go 1.27 and the next protobuf-go
	go test -timeout 20m -race $(LIBRARY)
	GOWORK=off go test -gcflags=all=-d=checkptr $(LIBRARY)
	go test -tags checkbounds $(LIBRARY)
	GOGC=1 GODEBUG=clobberfree=1 go test -count 1 -short -run 'Concurrent|Shared' ./internal/engine/stress
	GOGC=1 GODEBUG=clobberfree=1 go test -count 1 -short ./arena ./msgpack
	go test -tags checkarena ./arena
	GODEBUG=cpu.avx512bw=off go test -count 1 -short $(CODECS)
	GODEBUG=cpu.avx2=off go test -count 1 -short $(CODECS)
	go test -tags purego $(LIBRARY)
	GOARCH=386 go test $(LIBRARY)
	GOTOOLCHAIN=$(NEXT_GO) go test $(LIBRARY)
	GOWORK=$(NEXT_PROTOBUF) go test -tags protoopaque ./proto ./protojson
	GOWORK=$(NEXT_PROTOBUF) go test $(addprefix ./cmd/wirefit/internal/schema/,protofile protosource protomap)

.PHONY: fuzz
FUZZ ?= .
FUZZTIME ?= 1m
# The tests run each target's seeds. A fault is saved under testdata/fuzz, and is then a seed.
# Shrinking gets a count of tries, since by default it can take a minute of each run.
fuzz: ## Fuzz every target for FUZZTIME, or those that match: make fuzz FUZZ=msgpack FUZZTIME=10m
	@targets=$$(git grep -o '^func Fuzz[A-Za-z0-9]*' -- '*_test.go' | sed 's|/[^/]*:func |:|' | grep -e '$(FUZZ)') || \
		{ echo "no fuzz target matches $(FUZZ)" >&2; exit 1; }; \
	failed=; for target in $$targets; do \
		echo "== $$target"; \
		case $$target in *:FuzzV2*) toolchain=GOTOOLCHAIN=$(NEXT_GO);; *) toolchain=;; esac; \
		env $$toolchain go test -run '^$$' -fuzz "^$${target#*:}\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 200x $(FLAGS) "./$${target%:*}" || failed="$$failed $$target"; \
	done; \
	[ -z "$$failed" ] || { echo "failed:$$failed" >&2; exit 1; }

.PHONY: interop
interop: ## Test against other implementations, frameworks, Kafka and Redis, and on arm64
	$(MAKE) -C interop

.PHONY: bench-languages
bench-languages: ## Time Python's and Java's libraries beside Go's, in about five minutes: FLAGS='-rounds 10'
	$(MAKE) -C interop bench-languages

.PHONY: bench-adoption
bench-adoption: ## Predict what adopt saves examples/shop, and measure it under load, in about three minutes; Linux only
	go run -tags interop ./interop/adoption $(FLAGS)

vet: ## Run go vet on everything, once for each build that the tests use
	go vet -tags browser,e2e,interop $(LIBRARY) $(COMMAND) ./interop/...
	go vet -tags purego $(LIBRARY)
	go vet -tags checkbounds $(LIBRARY)
	go vet -race $(LIBRARY)
	GOARCH=386 go vet $(LIBRARY)
	GOTOOLCHAIN=$(NEXT_GO) go vet $(LIBRARY)
	GOARCH=arm64 go vet $(LIBRARY)
	$(PEERS_GO) vet $(PEERS) $(HARNESS)
	GOTOOLCHAIN=$(NEXT_GO) $(PEERS_GO) vet $(PEERS) $(NEXT_GO_HARNESS)
	go -C $(GENERATOR) vet ./...
	go -C rpc vet ./...
	go -C examples/orders vet ./...
	go -C examples/pipeline vet ./...
	GOWORK=off go -C examples/shop vet ./...
	go -C interop/adapters vet ./...
	go -C interop/realtypes vet ./...

IN_HARNESS = cd cmd/wirefit && GOWORK=off GOFLAGS="$$(go env GOFLAGS) -overlay=harness/overlay.json"
# The linter must be built with NEXT_GO or later, or it cannot read that toolchain's packages.
lint: ## Run golangci-lint on everything
	$(GOLANGCI_LINT) run --build-tags browser,e2e,interop $(LIBRARY) $(COMMAND) ./interop/...
	$(GOLANGCI_LINT) run --build-tags checkbounds ./internal/engine/...
	GOTOOLCHAIN=$(NEXT_GO) $(GOLANGCI_LINT) run $(NEXT_GO_LIBRARY)
	$(IN_HARNESS) $(GOLANGCI_LINT) run $(HARNESS)
	$(IN_HARNESS) GOTOOLCHAIN=$(NEXT_GO) $(GOLANGCI_LINT) run $(NEXT_GO_HARNESS)
	cd $(GENERATOR) && $(GOLANGCI_LINT) run ./...
	cd rpc && $(GOLANGCI_LINT) run ./...
	cd examples/orders && $(GOLANGCI_LINT) run ./...
	cd examples/pipeline && $(GOLANGCI_LINT) run ./...
	cd examples/shop && GOWORK=off $(GOLANGCI_LINT) run ./...
	cd interop/adapters && $(GOLANGCI_LINT) run ./...
	cd interop/realtypes && $(GOLANGCI_LINT) run ./...

.PHONY: linter
linter: ## Build golangci-lint for that, into .build/bin
	GOTOOLCHAIN=$(NEXT_GO) GOBIN='$(CURDIR)/.build/bin' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

# go mod tidy ignores go.work, and would require a release of the library.
tidy: ## Tidy the module files of the library, the command and rpc
	go mod tidy
	for dir in cmd/wirefit rpc; do \
		go -C $$dir mod edit -require=$(MODULE)@v0.0.0 '-replace=$(MODULE)=$(CURDIR)' && go -C $$dir mod tidy; tidied=$$?; \
		go -C $$dir mod edit -droprequire=$(MODULE) -dropreplace=$(MODULE) && [ $$tidied = 0 ] || exit 1; \
	done

generate: ## Regenerate the generated files
	go generate $(LIBRARY) $(COMMAND)
	$(PEERS_GO) generate $(PEERS) ./harness/msgpacktest ./harness/workload/sweep

check-generated: ## Fail if regenerating changes a file
	@before=$$($(SNAPSHOT)) && $(MAKE) generate && after=$$($(SNAPSHOT)) && \
	if [ "$$before" != "$$after" ]; then git status --short; echo "generated files were out of date"; exit 1; fi

SNAPSHOT = git ls-files --cached --others --exclude-standard | git hash-object --stdin-paths

bench: ## Run JSON's Go benchmarks: make bench BENCH=order/decode/wirefit FLAGS=-cpuprofile=cpu.pprof
	$(PEERS_GO) test $(PEERS) -run '^$$' -bench 'JSON/$(value BENCH)' $(FLAGS) ./harness/benchmark

.PHONY: bench-jsonv2 bench-proto bench-msgpack bench-code
bench-jsonv2: ## Run those of json/v2, likewise, on Go 1.27; codecs: wirefit, std-v2, goccy-v2
	GOTOOLCHAIN=$(NEXT_GO) $(PEERS_GO) test $(PEERS) -run '^$$' -bench 'V2/$(value BENCH)' $(FLAGS) ./harness/benchmark

# One process holds two generators' copies of each message, under the same names.
BENCH_BINARY = $(PEERS_GO) test $(PEERS) -tags 'generated $(TAGS)' -run '^$$' \
	-ldflags '-X google.golang.org/protobuf/reflect/protoregistry.conflictPolicy=ignore'

bench-proto: cmd/wirefit/harness/_run ## Run Protobuf's, likewise; codecs: wirefit, wirefit-generated, vtprotobuf, protobuf-go; also protojson/... and opaque/...
	$(BENCH_BINARY) -bench 'Proto/$(value BENCH)' $(FLAGS) ./harness/benchmark

bench-msgpack: cmd/wirefit/harness/_run ## Run MessagePack's, likewise; codecs: wirefit, msgp, shamaton, vmihailenco
	$(BENCH_BINARY) -bench 'Msgpack/$(value BENCH)' $(FLAGS) ./harness/benchmark

ROWS ?= .
COMPARE_BINARY := $(CURDIR)/.build/compare.test
.PHONY: compare instructions $(COMPARE_BINARY)
$(COMPARE_BINARY): cmd/wirefit/harness/_run
	$(BENCH_BINARY) -c -o $@ ./harness/benchmark

compare: $(COMPARE_BINARY) ## Time Wirefit against its peers in short interleaved rounds: make compare ROWS='^proto$/^user$/decode'
	GOMAXPROCS=1 $< -test.run '^$$' -test.benchtime 1x -test.bench 'Ratio/$(value ROWS)' $(FLAGS)

# Callgrind saves its counts at each call of a function that the benchmark has for that.
instructions: $(COMPARE_BINARY) ## Count their instructions with valgrind, likewise
	rm -rf .build/callgrind && mkdir .build/callgrind
	GOROOT=$$(go env GOROOT) GODEBUG=asyncpreemptoff=1 GOMAXPROCS=1 \
		valgrind -q --tool=callgrind --callgrind-out-file=.build/callgrind/out \
		--dump-before=$(MODULE)/cmd/wirefit/harness/benchmark.saveCounts \
		$< -test.run '^$$' -test.benchtime 1x -test.bench 'Instructions/$(value ROWS)' -counts .build/callgrind $(FLAGS)

bench-code: ## Generate the peers' code for those two into cmd/wirefit/harness/_run, with the payloads if WIREFIT_TESTDATA is set
	go run ./cmd/wirefit/internal/bench/suite/benchcode

cmd/wirefit/harness/_run: cmd/wirefit/harness/workload/model/records.go cmd/wirefit/harness/workload/payloads.go cmd/wirefit/harness/peers.mod
	$(MAKE) bench-code

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "%-16s %s\n", $$1, $$2 }' Makefile

.PHONY: dist cross
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
# No file of Wirefit's depends on both the system and the processor, so with Linux on
# amd64 these two compile every one.
CROSS ?= darwin/arm64 windows/amd64
# The harness without the folders that hold only tests.
PROGRAMS := $(filter-out %test/ ./harness/benchmark/ ./harness/claims/,$(HARNESS))

dist: ## Write an archive for each of PLATFORMS into dist/; VERSION overrides git's
	go run ./cmd/wirefit/internal/release/dist -version '$(VERSION)' $(PLATFORMS)

cross: ## Build the library, the command and the harness for other systems: CROSS='linux/arm64 windows/arm64'
	@set -e; for platform in $(CROSS); do \
		echo "building for $$platform"; \
		export GOOS=$${platform%/*} GOARCH=$${platform#*/} CGO_ENABLED=0; \
		go build -trimpath $(LIBRARY) $(COMMAND); \
		$(PEERS_GO) build -trimpath $(PEERS) $(PROGRAMS); \
	done
