//go:build interop && linux

package brokers

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type redis struct {
	*process
	addr, password string
}

// redisCommand prefers what make unpacked, which it does only where PATH has no Redis.
func redisCommand(name string, args ...string) *exec.Cmd {
	usr, _ := filepath.Abs(filepath.Join(installed, "redis", "usr"))
	if _, err := os.Stat(usr); err != nil {
		return exec.Command(name, args...)
	}
	libraries, _ := filepath.Glob(filepath.Join(usr, "lib", "*-linux-*"))
	cmd := exec.Command(filepath.Join(usr, "bin", name), args...)
	cmd.Env = append(os.Environ(), "LD_LIBRARY_PATH="+strings.Join(libraries, ":"))
	return cmd
}

func startRedis(t *testing.T, password string, options ...string) *redis {
	t.Helper()
	r := &redis{addr: free(t, 1)[0], password: password}
	r.process = start(t, redisCommand("redis-server", append([]string{
		"--bind", "127.0.0.1", "--port", port(r.addr), "--dir", t.TempDir(), "--save", "", "--maxmemory", "256mb", "--requirepass", password,
	}, options...)...))
	r.await(t, "Redis is up", func() bool { return strings.Contains(r.stdout.String(), "Ready to accept connections") })
	return r
}

// do returns the reply to a command.
func (r *redis) do(t *testing.T, args ...string) string {
	t.Helper()
	cmd := redisCommand("redis-cli", append([]string{"-e", "-h", "127.0.0.1", "-p", port(r.addr)}, args...)...)
	if r.password != "" {
		cmd.Env = append(cmd.Environ(), "REDISCLI_AUTH="+r.password)
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("redis-cli %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}
