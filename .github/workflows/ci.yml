name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  # Fetches the public test files into the cache, unless they are there already.
  testdata:
    # The image has jq, a JDK and Maven.
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    outputs:
      key: ${{ steps.key.outputs.key }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Compute the cache key
        id: key
        env:
          # The pom file sets the version of protoc.
          HASH: ${{ hashFiles('.ci/testdata', 'interop/otlptext/*.go', 'interop/languages/java/pom.xml') }}
        run: echo "key=testdata-$HASH" >> "$GITHUB_OUTPUT"
      - name: Cache the test files
        id: cache
        uses: actions/cache@v6
        with:
          path: .build/testdata
          key: ${{ steps.key.outputs.key }}
          lookup-only: true
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          cache: false
      - if: steps.cache.outputs.cache-hit != 'true'
        run: .ci/testdata .build/testdata

  checks:
    name: ${{ matrix.part }}
    needs: testdata
    strategy:
      fail-fast: false
      matrix:
        part: [generated, lint, test, builds, cross, e2e, interop]
    # The image has a C compiler, Chrome, Maven, npm and Python. The script installs the rest.
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Restore the test files
        uses: actions/cache/restore@v6
        with:
          path: .build/testdata
          key: ${{ needs.testdata.outputs.key }}
          fail-on-cache-miss: true

      - id: go
        uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          # Its cache has one key for all parts, so only the first to finish would be saved.
          cache: false
      - name: Cache Go's modules and builds
        uses: actions/cache@v6
        with:
          path: |
            ~/go/pkg/mod
            ~/.cache/go-build
          # The Makefile and the script set the versions of tools and the flags of builds.
          key: go-${{ matrix.part }}-${{ steps.go.outputs.go-version }}-${{ hashFiles('**/go.sum', 'cmd/wirefit/harness/peers.sum', 'Makefile', '.ci/run') }}
          restore-keys: go-${{ matrix.part }}-${{ steps.go.outputs.go-version }}-
      # Go does not notice changes to files outside a test's module, or to those that its
      # subprocesses read.
      - name: Discard cached test results
        run: go clean -testcache

      - if: matrix.part == 'interop'
        uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: "17"
      - name: Cache the other implementations
        id: interop
        if: matrix.part == 'interop'
        uses: actions/cache@v6
        with:
          path: .build/interop
          key: interop-ubuntu-24.04-${{ hashFiles('interop/Makefile', 'interop/**/pom.xml', 'interop/**/requirements.txt') }}
      # The checkout is newer than the cached files, so make would install them all again.
      - name: Mark them as up to date
        if: steps.interop.outputs.cache-hit == 'true'
        run: make -C interop --touch install

      - run: .ci/run ${{ matrix.part }}
        env:
          CHROMIUM: google-chrome
          WIREFIT_TESTDATA: ${{ github.workspace }}/.build/testdata
