//go:build e2e && unix

package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The service takes free ports, and a copy of its README gets their numbers.
func TestOrdersExample(t *testing.T) {
	t.Parallel()
	const dir = "examples/orders"
	bin := t.TempDir()
	must(t, dir, nil, "go", "build", "-o", filepath.Join(bin, "orders"), ".")

	service := exec.CommandContext(t.Context(), filepath.Join(bin, "orders"), "-http=127.0.0.1:0", "-grpc=127.0.0.1:0")
	stderr, err := service.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := service.Start(); err != nil {
		t.Fatal(err)
	}
	log := bufio.NewReader(stderr)
	first, err := log.ReadString('\n')
	addrs := regexp.MustCompile(`listening http=(\S+) grpc=(\S+)`).FindStringSubmatch(first)
	if addrs == nil {
		t.Fatalf("the service began with %q, %v", first, err)
	}

	text, err := os.ReadFile(filepath.Join(dir, "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	page := filepath.Join(t.TempDir(), "README.md")
	moved := strings.NewReplacer("127.0.0.1:8080", addrs[1], "127.0.0.1:9090", addrs[2]).Replace(string(text))
	if err := os.WriteFile(page, []byte(moved), 0o644); err != nil {
		t.Fatal(err)
	}
	follow(t, page, dir, "no_proxy=127.0.0.1", withCommand())

	if err := service.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(log)
	if err := service.Wait(); err != nil {
		t.Errorf("after Ctrl-C: %v", err)
	}
	for _, want := range []string{"format=json", "format=msgpack", "format=proto bytes=44", "method=/shop.Orders/GetOrder", "shutting down"} {
		if !strings.Contains(string(rest), want) {
			t.Errorf("the log lacks %q:\n%s", want, rest)
		}
	}
}
