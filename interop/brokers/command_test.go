//go:build interop && linux

package brokers

import (
	"encoding/csv"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

const (
	orders = "../../examples/orders.ndjson"
	prefix = "wirefit-load-"
	brief  = "--slice=10ms" // the tests need no figures
)

// home has the command, and the cache of the programs that it builds.
var home string

func TestMain(m *testing.M) {
	var err error
	if home, err = os.MkdirTemp("", "wirefit-brokers"); err != nil {
		log.Fatal(err)
	}
	code := 1
	if out, err := exec.Command("go", "build", "-o", filepath.Join(home, "wirefit"), "../../cmd/wirefit").CombinedOutput(); err != nil {
		log.Printf("%v\n%s", err, out)
	} else {
		code = m.Run()
	}
	os.RemoveAll(home)
	os.Exit(code)
}

// A run is the command at work.
type run struct {
	*process
	dir string // for what it writes
}

func wirefit(t *testing.T, env []string, args ...string) *process {
	t.Helper()
	cmd := exec.Command(filepath.Join(home, "wirefit"), args...)
	cmd.Env = append(append(os.Environ(), "WIREFIT_CACHE="+filepath.Join(home, "cache"), load.KafkaPasswordVariable+"=", load.RedisPasswordVariable+"="), env...)
	return start(t, cmd)
}

// loading starts a quick run that writes every kind of report.
func loading(t *testing.T, env []string, via, addr string, flags ...string) run {
	t.Helper()
	dir := t.TempDir()
	args := append([]string{"load", "--quick", "--via", via, "--addr", addr, orders}, flags...)
	for _, kind := range []string{"save", "html", "markdown", "csv"} {
		args = append(args, "--"+kind, filepath.Join(dir, kind))
	}
	return run{wirefit(t, env, args...), dir}
}

// ends waits for an exit code, and for each of the words on standard error.
func (p *process) ends(t *testing.T, code int, words ...string) {
	t.Helper()
	select {
	case <-p.ended:
	case <-time.After(5 * time.Minute):
		t.Fatalf("still running:\n%s", &p.stderr)
	}
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		t.Fatalf("exit code %d, want %d:\n%s%s", got, code, &p.stdout, &p.stderr)
	}
	contains(t, p.stderr.String(), words...)
}

func contains(t *testing.T, text string, words ...string) {
	t.Helper()
	flowed := strings.Join(strings.Fields(text), " ")
	for _, word := range words {
		if !strings.Contains(flowed, word) {
			t.Errorf("no %q in:\n%s", word, text)
		}
	}
}

// refused checks that a run fails with those words.
func refused(t *testing.T, via, addr string, words ...string) string {
	t.Helper()
	r := loading(t, nil, via, addr)
	r.ends(t, 1, words...)
	return r.stderr.String()
}

func (r run) file(t *testing.T, kind string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(r.dir, kind))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// rows waits for the run to succeed.
func (r run) rows(t *testing.T) []result.BrokerRow {
	t.Helper()
	r.ends(t, 0)
	saved, err := result.Parse([]byte(r.file(t, "save")), result.LoadKind)
	if err != nil {
		t.Fatal(err)
	}
	return saved.Load.Broker.Rows
}

// sound checks that each codec has figures and a clean account in each variant.
func (r run) sound(t *testing.T, variants ...string) map[string]result.BrokerRow {
	t.Helper()
	rows := map[string]result.BrokerRow{}
	for _, row := range r.rows(t) {
		rows[row.Variant+" "+row.Codec] = row
	}
	for _, variant := range variants {
		for _, codec := range []string{"encoding/json", "wirefit/json", "wirefit/msgpack", "wirefit/proto", "protobuf-go"} {
			row := rows[variant+" "+codec]
			if a := row.Counts; row.Status != result.OK || a.Sent == 0 || a.Done != a.Sent || a.Faults() > 0 {
				t.Fatalf("%s %s: %+v", variant, codec, row)
			}
			f := row.Steady
			if f.Latency.Count < f.Done || f.Latency.P50 <= 0 || f.Sides[0].CPU.Mean <= 0 || f.Sides[1].CPU.Mean <= 0 || f.Payload <= 0 {
				t.Errorf("%s lacks figures: %+v", row.Label(), f)
			}
		}
	}
	return rows
}

// reported checks each kind of report, and that the saved result gives the same text again.
func (r run) reported(t *testing.T, records int, titles ...string) {
	t.Helper()
	for _, text := range []string{r.stdout.String(), r.file(t, "markdown"), r.file(t, "html")} {
		contains(t, text, titles...)
		if strings.Contains(text, "NaN") || strings.Contains(text, "%!") {
			t.Errorf("garbled:\n%s", text)
		}
	}
	contains(t, r.file(t, "html"), ": CPU per", ": latency", ": throughput")
	if table, err := csv.NewReader(strings.NewReader(r.file(t, "csv"))).ReadAll(); err != nil || len(table) != 1+records {
		t.Errorf("the CSV has %d lines: %v", len(table), err)
	}
	again := wirefit(t, nil, "report", filepath.Join(r.dir, "save"))
	if again.ends(t, 0); again.stdout.String() != r.stdout.String() {
		t.Errorf("report prints\n%s\nand load printed\n%s", &again.stdout, &r.stdout)
	}
}

// children lists the processes that the command has started.
func (r run) children() (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", r.cmd.Process.Pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may have ended
		for field := range strings.FieldsSeq(string(text)) {
			pid, _ := strconv.Atoi(field)
			pids = append(pids, pid)
		}
	}
	return pids
}

func discreet(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(text, "s3cret") {
			t.Errorf("the password is in:\n%s", text)
		}
	}
}

func (r run) discreetReports(t *testing.T) {
	t.Helper()
	discreet(t, r.stdout.String(), r.stderr.String(), r.file(t, "save"), r.file(t, "html"), r.file(t, "markdown"), r.file(t, "csv"))
}

func (r run) discreetChildren(t *testing.T) {
	t.Helper()
	pids := r.children()
	if len(pids) == 0 {
		t.Error("the command has no children")
	}
	for _, pid := range pids {
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // it may have ended
		discreet(t, string(line))
	}
}

// upsets are the ways in which a run under way can end early. Each returns when the
// command has ended.
var upsets = map[string]func(*testing.T, run){
	"Ctrl-C": func(t *testing.T, r run) {
		if err := r.cmd.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		if r.ends(t, 130, "interrupted"); strings.Contains(r.stderr.String(), "could not remove") {
			t.Error(&r.stderr)
		}
	},
	"every child crashes": func(t *testing.T, r run) {
		pids := r.children()
		if len(pids) < 11 {
			t.Fatalf("only %d children", len(pids))
		}
		for _, pid := range pids {
			if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
		}
		r.ends(t, 1, "no row could be measured")
	},
}

// eventually allows for what happens after the command has ended.
func eventually(t *testing.T, want string, get func() string) {
	t.Helper()
	got := get()
	for limit := time.Now().Add(20 * time.Second); got != want && time.Now().Before(limit); got = get() {
		time.Sleep(50 * time.Millisecond)
	}
	if got != want {
		t.Errorf("got %.200q, want %q", got, want)
	}
}

func TestAbsentServer(t *testing.T) {
	for via, name := range result.BrokerNames {
		closed := free(t, 1)[0]
		refused(t, via, closed, "cannot use "+name+" at "+closed, "connection refused")
	}
}
