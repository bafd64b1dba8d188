//go:build interop && linux

package brokers

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"
)

const (
	installed = "../../.build/interop"
	password  = "s3cret/word"
	inURL     = "s3cret%2Fword"
)

// certificate returns a PEM file with a self-signed certificate for 127.0.0.1, and its key.
func certificate(t *testing.T) string {
	t.Helper()
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "server.pem")
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(file, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// A process is one that ends with its test.
type process struct {
	cmd            *exec.Cmd
	stdout, stderr output
	ended          chan struct{}
}

// start runs cmd. The kernel ends it if the tests die without cleaning up.
func start(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{cmd: cmd, ended: make(chan struct{})}
	if cmd.Stdout == nil {
		cmd.Stdout = &p.stdout
	}
	cmd.Stderr = &p.stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		t.Fatalf("%v; make -C interop brokers installs the servers", err)
	}
	go func() {
		_ = cmd.Wait() // ProcessState tells
		close(p.ended)
	}()
	t.Cleanup(p.kill)
	return p
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.ended
}

// await polls until something has happened, which must be while p runs.
func (p *process) await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	limit := time.After(3 * time.Minute)
	for !happened() {
		select {
		case <-p.ended:
			t.Fatalf("%s ended before %s:\n%s%s", p.cmd.Path, what, &p.stdout, &p.stderr)
		case <-limit:
			t.Fatalf("gave up waiting until %s:\n%s%s", what, &p.stdout, &p.stderr)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// output may be read while a process writes it.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	return l
}

// free returns distinct addresses that this process held a moment ago.
func free(t *testing.T, n int) []string {
	t.Helper()
	addrs := make([]string, n)
	for i := range addrs {
		l := listen(t)
		defer l.Close()
		addrs[i] = l.Addr().String()
	}
	return addrs
}

func port(addr string) string {
	_, port, _ := net.SplitHostPort(addr)
	return port
}
