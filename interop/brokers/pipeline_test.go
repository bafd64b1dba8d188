//go:build interop && linux

package brokers

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// pipeline runs examples/pipeline, has Confluent's Python client check what it wrote, and lets its
// consumer go on with what that client writes. It leaves a topic and a consumer group.
func (k *kafka) pipeline(t *testing.T) {
	const topic = "orders"
	bin := t.TempDir()
	start(t, exec.Command("go", "-C", "../../examples/pipeline", "build", "-o", bin, "./...")).ends(t, 0)
	registry := start(t, exec.Command(filepath.Join(bin, "fakeregistry")))
	registry.await(t, "the registry is up", func() bool { return strings.HasSuffix(registry.stdout.String(), "\n") })
	url := strings.TrimSpace(registry.stdout.String())

	prints := func(cmd *exec.Cmd, lines ...string) {
		t.Helper()
		p := start(t, cmd)
		p.ends(t, 0)
		contains(t, p.stdout.String(), lines...)
	}
	example := func(flags ...string) *exec.Cmd {
		return exec.Command(filepath.Join(bin, "pipeline"), append(flags, "-brokers", k.addr, "-registry", url, "-topic", topic, "-orders", orders)...)
	}
	const complete = "400 of 400 orders arrived intact, with 0 repeats"
	prints(example(), "sent 200 JSON records", "read 200 JSON records", "200 Protobuf records", complete)

	peer := exec.Command(filepath.Join(installed, "venv/bin/python"), "confluent_peer.py", k.addr, url, topic, orders)
	peer.Env = append(os.Environ(), "PYTHONPATH="+filepath.Join(installed, "order"), "NO_PROXY=127.0.0.1")
	prints(peer, "checked 200 JSON and 200 Protobuf records; 0 missing")

	prints(example("-consume-only"), "read 100 JSON records", "300 Protobuf records", complete)
	if records := k.do(t, "records", topic); records != "800" {
		t.Errorf("the topic has %s records, want 800", records)
	}
}
