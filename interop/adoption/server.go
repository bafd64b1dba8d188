//go:build interop && linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// A server is a running copy of the service, on a free loopback port.
type server struct {
	cmd    *exec.Cmd
	url    string
	client http.Client
}

// start runs a command that leads its own process group and ends in the service's arguments.
func start(cmd *exec.Cmd) (*server, error) {
	cmd.Args = append(cmd.Args, "-addr", "127.0.0.1:0")
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := &server{cmd: cmd, client: http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: inFlight + 1}}}
	line, _ := bufio.NewReader(out).ReadString('\n')
	if s.url = strings.TrimSpace(line); !strings.HasPrefix(s.url, "http://127.0.0.1:") {
		s.stop()
		return nil, fmt.Errorf("%s printed %q, not its address", cmd, line)
	}
	return s, nil
}

// stop does what Ctrl-C does, so the exit code says nothing.
func (s *server) stop() {
	s.client.CloseIdleConnections()
	_ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGINT)
	_ = s.cmd.Wait()
}

// call returns the body of a successful response.
func (s *server) call(ctx context.Context, method, target string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s %s: %s", method, target, response.Status)
	}
	return io.ReadAll(response.Body)
}

// cpu is the user and system time of all the process's threads so far; see proc_pid_stat(5).
func (s *server) cpu() (time.Duration, error) {
	const tick = 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.cmd.Process.Pid))
	if err != nil {
		return 0, err
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	var user, system time.Duration
	_, err = fmt.Sscan(fields[11]+" "+fields[12], &user, &system)
	return (user + system) * tick, err
}
