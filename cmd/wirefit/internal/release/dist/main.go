// Dist writes the archives of a release into dist/. It is run from the root of the checkout:
//
//	go run ./cmd/wirefit/internal/release/dist [-version v1.2.3] linux/amd64 windows/arm64
//
// The same commit and toolchain give the same bytes.
package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
)

const (
	outDir    = "dist"
	command   = "./cmd/wirefit"
	checksums = "SHA256SUMS"
	stamps    = "github.com/wirefit/wirefit/cmd/wirefit/internal/release"
)

// A release is the commit that is being packed.
type release struct {
	version, commit string
	time            time.Time
}

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the version, in place of what git describes")
	flag.Parse()
	if err := run(context.Background(), *version, flag.Args()); err != nil {
		log.Fatal("dist: ", err)
	}
}

func run(ctx context.Context, version string, platforms []string) error {
	// The children have process groups of their own, so only ctx ends them.
	ctx, stop := interrupt.Context(ctx)
	defer stop()
	if len(platforms) == 0 {
		return errors.New("name the platforms, such as linux/amd64")
	}
	r, err := describe(ctx, version)
	if err != nil {
		return err
	}
	common, err := commonFiles(ctx)
	if err != nil {
		return err
	}
	if err := cmp.Or(os.RemoveAll(outDir), os.Mkdir(outDir, 0o777)); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		name, archive, err := r.pack(ctx, platform, common)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(outDir, name), archive, 0o666); err != nil {
			return err
		}
		fmt.Println(filepath.Join(outDir, name))
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(outDir, checksums), sums, 0o666)
}

var validVersion = regexp.MustCompile(`^\w[\w.+-]*$`)

func describe(ctx context.Context, version string) (r release, err error) {
	head, err := git(ctx, "show", "--no-patch", "--no-show-signature", "--format=%H %ct")
	if err != nil {
		return r, err
	}
	commit, stamp, _ := strings.Cut(head, " ")
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	if err == nil && version == "" {
		version, err = git(ctx, "describe", "--tags", "--match=v[0-9]*", "--always", "--dirty")
	}
	if err == nil && !validVersion.MatchString(version) {
		err = fmt.Errorf("the version %q cannot be part of a file's name; write it as v1.2.3", version)
	}
	return release{version, commit, time.Unix(seconds, 0).UTC()}, err
}

// pack builds the command for a platform, and returns its archive.
func (r release) pack(ctx context.Context, platform string, common []file) (name string, archive []byte, err error) {
	goos, goarch, _ := strings.Cut(platform, "/")
	if goos == "" || goarch == "" {
		return "", nil, errors.New("want a system and a processor, such as linux/amd64")
	}
	program, extension, write := "wirefit", ".tar.gz", writeTarGz
	if goos == "windows" {
		program, extension, write = "wirefit.exe", ".zip", writeZip
	}
	// The baseline of each processor, whatever the environment asks for.
	tool := gocmd.Runner{Env: []string{"GOOS=" + goos, "GOARCH=" + goarch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0"}}
	built := filepath.Join(outDir, program)
	defer os.Remove(built)
	if _, err := tool.Run(ctx, "build", "-trimpath", "-buildvcs=false", "-o", built,
		fmt.Sprintf("-ldflags=-s -w -X %[1]s.version=%[2]s -X %[1]s.commit=%[3]s", stamps, r.version, r.commit), command); err != nil {
		return "", nil, err
	}
	binary, err := os.ReadFile(built)
	if err != nil {
		return "", nil, err
	}
	notices, err := licences(ctx, tool)
	if err != nil {
		return "", nil, err
	}
	var b bytes.Buffer
	folder := strings.Join([]string{"wirefit", r.version, goos, goarch}, "_")
	err = write(&b, folder, r.time, append([]file{{program, binary, 0o755}, notices}, common...))
	return folder + extension, b.Bytes(), err
}

// git returns what a git command prints.
func git(ctx context.Context, args ...string) (string, error) {
	cmd := process.Command(ctx, "git", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
