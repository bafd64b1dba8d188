version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    # Imports run one way; see docs/design.md.
    depguard:
      rules:
        # Everything else reaches memory through mem.Pointer.
        unsafe:
          files:
            - "${base-path}/json/**"
            - "${base-path}/msgpack/**"
            - "${base-path}/proto/**"
            - "${base-path}/protojson/**"
            - "${base-path}/arena/**"
            - "${base-path}/httpcodec/**"
            - "${base-path}/internal/**"
            - "!**/internal/engine/mem/**"
            - "!**/internal/cputime/cputime_windows.go" # passes a pointer to a system call
            - "!$test"
          deny:
            - {pkg: unsafe, desc: use package mem}
        # The engine is below the codecs.
        engine:
          files:
            - "${base-path}/internal/engine/**"
            - "!**/internal/engine/enginetest/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/wirefit/wirefit/internal/engine
            - github.com/wirefit/wirefit/ownership
          deny:
            - {pkg: github.com/wirefit/wirefit, desc: the engine imports no codec}
        # Codecs do not import each other.
        codecs:
          files:
            - "${base-path}/json/**"
            - "${base-path}/msgpack/**"
            - "${base-path}/proto/*.go"
            - "${base-path}/protojson/*.go"
            - "!${base-path}/json/v2/codec.go" # whose engine is in json
            - "!$test"
          list-mode: lax
          allow:
            - github.com/wirefit/wirefit/arena
            - github.com/wirefit/wirefit/internal/engine
            - github.com/wirefit/wirefit/ownership
          deny:
            - {pkg: github.com/wirefit/wirefit, desc: a codec imports only the engine}
        # In the command, the order is cli, a command's package, schema, records, then these.
        helpers:
          files:
            - "**/cmd/wirefit/internal/text/**"
            - "**/cmd/wirefit/internal/files/**"
            - "**/cmd/wirefit/internal/process/**"
            - "**/cmd/wirefit/internal/render/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/wirefit/wirefit/cmd/wirefit/internal/text
            - github.com/wirefit/wirefit/cmd/wirefit/internal/files
            - github.com/wirefit/wirefit/cmd/wirefit/internal/process
            - github.com/wirefit/wirefit/cmd/wirefit/internal/render
          deny:
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal, desc: helpers import only helpers}
        # Records know bytes and descriptors, but not the model of a type.
        records:
          files:
            - "**/cmd/wirefit/internal/records/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/wirefit/wirefit/cmd/wirefit/internal/text
            - github.com/wirefit/wirefit/cmd/wirefit/internal/files
            - github.com/wirefit/wirefit/cmd/wirefit/internal/process
            - github.com/wirefit/wirefit/cmd/wirefit/internal/records
          deny:
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal, desc: records import only helpers}
        # The model serves every command.
        schema:
          files:
            - "**/cmd/wirefit/internal/schema/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/wirefit/wirefit/cmd/wirefit/internal/text
            - github.com/wirefit/wirefit/cmd/wirefit/internal/files
            - github.com/wirefit/wirefit/cmd/wirefit/internal/process
            - github.com/wirefit/wirefit/cmd/wirefit/internal/records
            - github.com/wirefit/wirefit/cmd/wirefit/internal/schema
          deny:
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal, desc: schema imports only records and helpers}
        # Only main and the release archives need the flags.
        commands:
          files:
            - "**/cmd/wirefit/internal/**"
            - "!**/internal/cli/**"
            - "!**/internal/release/dist/**"
            - "!$test"
          deny:
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal/cli, desc: flags stay in cli}
            - {pkg: github.com/spf13, desc: flags stay in cli}
        # Results, advice and views are plain data, and start no process.
        results:
          files:
            - "**/cmd/wirefit/internal/bench/result/**"
            - "**/cmd/wirefit/internal/bench/codecs/**"
            - "**/cmd/wirefit/internal/bench/advise/**"
            - "**/cmd/wirefit/internal/bench/report/**"
            - "**/cmd/wirefit/internal/bench/*/view/**"
            - "!$test"
          deny:
            - {pkg: os/exec, desc: read package result}
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal/process, desc: read package result}
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal/bench$, desc: read package result}
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build, desc: read package result}
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run, desc: read package result}
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load, desc: read package result}
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal/bench/sweep, desc: read package result}
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal/bench/suite, desc: read package result}
        # What measures does not conclude or show.
        measuring:
          files:
            - "**/cmd/wirefit/internal/bench/result/**"
            - "**/cmd/wirefit/internal/bench/codecs/**"
            - "**/cmd/wirefit/internal/bench/build/**"
            - "**/cmd/wirefit/internal/bench/run/**"
            - "**/cmd/wirefit/internal/bench/load/*.go"
            - "**/cmd/wirefit/internal/bench/sweep/*.go"
            - "**/cmd/wirefit/internal/bench/suite/*.go"
            - "!$test"
          deny:
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise, desc: advice and views come later}
            - {pkg: github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report, desc: advice and views come later}
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      # Closing a file that was only read, and printing to the terminal.
      - std-error-handling
    rules:
      # The recorder is compiled by the user's toolchain, as Go 1.21.
      - path: source/capture/recorder/
        linters: [intrange]
      # avo is made to be imported so: its functions are named as instructions.
      - path: _gen/
        text: dot-imports

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
