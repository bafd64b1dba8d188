//go:build browser

package rendertest

import (
	"bufio"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"testing"
	"time"
)

// A Browser is one tab of a headless Chromium, driven over the DevTools protocol on
// a pair of pipes.
type Browser struct {
	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int

	loaded   bool
	requests []string
}

type object = map[string]any

// StartBrowser starts Chromium for the length of a test.
func StartBrowser(t *testing.T) *Browser {
	cmd := exec.Command(cmp.Or(os.Getenv("CHROMIUM"), "chromium"),
		"--headless", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir(), "--hide-scrollbars",
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // without which it refuses to run as root
	}
	theirCommands, commands, err := os.Pipe()
	check(t, err)
	replies, theirReplies, err := os.Pipe()
	check(t, err)
	check(t, replies.SetReadDeadline(time.Now().Add(2*time.Minute)))
	cmd.ExtraFiles = []*os.File{theirCommands, theirReplies}
	if err := cmd.Start(); err != nil {
		t.Fatalf("install Chromium, or name it in CHROMIUM: %v", err)
	}
	theirCommands.Close()
	theirReplies.Close()
	t.Cleanup(func() {
		commands.Close() // at which it quits
		defer time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
		replies.Close()
	})

	b := &Browser{commands: commands, replies: bufio.NewReader(replies)}
	var tab struct{ TargetID, SessionID string }
	b.call(t, "Target.createTarget", object{"url": "about:blank"}, &tab)
	b.call(t, "Target.attachToTarget", object{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	b.call(t, "Page.enable", nil, nil)
	b.call(t, "Network.enable", nil, nil)
	// A page must be safe without the help of its policy.
	b.call(t, "Page.setBypassCSP", object{"enabled": true}, nil)
	return b
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b *Browser) call(t *testing.T, method string, params object, result any) {
	t.Helper()
	b.lastID++
	command, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  object `json:"params,omitempty"`
	}{b.lastID, b.session, method, params})
	check(t, err)
	_, err = b.commands.Write(append(command, 0))
	check(t, err)
	for {
		if id, reply := b.receive(t); id == b.lastID {
			if result != nil {
				check(t, json.Unmarshal(reply, result))
			}
			return
		}
	}
}

// receive reads a reply, or notes an event.
func (b *Browser) receive(t *testing.T) (id int, result json.RawMessage) {
	t.Helper()
	data, err := b.replies.ReadBytes(0)
	check(t, err)
	var message struct {
		ID            int
		Method        string
		Result, Error json.RawMessage
		Params        struct{ Request struct{ URL string } }
	}
	check(t, json.Unmarshal(data[:len(data)-1], &message))
	switch {
	case message.Error != nil:
		t.Fatalf("Chromium: %s", message.Error)
	case message.Method == "Page.loadEventFired":
		b.loaded = true
	case message.Method == "Network.requestWillBeSent":
		b.requests = append(b.requests, message.Params.Request.URL)
	}
	return message.ID, message.Result
}

func (b *Browser) open(t *testing.T, url string, width int, scheme string) {
	t.Helper()
	b.call(t, "Emulation.setDeviceMetricsOverride", object{"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false}, nil)
	b.call(t, "Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
	b.loaded, b.requests = false, nil
	b.call(t, "Page.navigate", object{"url": url}, nil)
	for !b.loaded {
		b.receive(t)
	}
}

// evaluate runs a script in the page, and decodes its value into result.
func (b *Browser) evaluate(t *testing.T, script string, result any) {
	t.Helper()
	var reply struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails json.RawMessage
	}
	b.call(t, "Runtime.evaluate", object{"expression": script, "returnByValue": true}, &reply)
	if reply.ExceptionDetails != nil {
		t.Fatalf("the script failed: %s", reply.ExceptionDetails)
	}
	check(t, json.Unmarshal(reply.Result.Value, result))
}

// screenshot saves the whole page as a PNG file.
func (b *Browser) screenshot(t *testing.T, file string) {
	t.Helper()
	var picture struct{ Data []byte }
	b.call(t, "Page.captureScreenshot", object{"captureBeyondViewport": true}, &picture)
	check(t, os.WriteFile(file, picture.Data, 0o644))
}
