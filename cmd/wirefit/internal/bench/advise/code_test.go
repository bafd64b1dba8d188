package advise

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// codeFrame has the standard imports that an editor would add, and a value with
// every generator's methods.
const codeFrame = `package lines

import (
	"bytes"
	"reflect"

	easy "github.com/mailru/easyjson"
	"github.com/tinylib/msgp/msgp"
	"google.golang.org/protobuf/reflect/protoreflect"
)
%s
var _, _ = bytes.Clone, reflect.TypeOf

type T struct{}

type methods interface {
	easy.MarshalerUnmarshaler
	msgp.Marshaler
	msgp.Unmarshaler
	protoreflect.ProtoMessage
	MarshalVT() ([]byte, error)
	UnmarshalVT([]byte) error
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

func _(v struct{ methods }) error {
	%s
	return err
}
`

func TestTheVerdictsLinesCompile(t *testing.T) {
	command, err := filepath.Abs("../../..")
	dir, overlay := t.TempDir(), map[string]string{}
	args := []string{"build", "-modfile=harness/peers.mod", "-overlay=" + filepath.Join(dir, "overlay.json")}
	for i, c := range codecs.All() {
		if !c.Strict {
			continue // it is never picked
		}
		traits := codecs.EntryOf(c)
		var imports, body string
		for line := range strings.Lines(traits.Example) {
			if strings.HasPrefix(line, "import ") {
				imports += line
			} else if !strings.HasPrefix(line, "//go:") {
				body += line
			}
		}
		file, pkg := filepath.Join(dir, fmt.Sprint(i, ".go")), "./harness/lines/"+c.Name
		err = errors.Join(err, os.WriteFile(file, fmt.Appendf(nil, codeFrame, imports, body), 0o600))
		overlay[filepath.Join(command, pkg, "lines.go")], args = file, append(args, pkg)
	}
	text, _ := json.Marshal(map[string]any{"Replace": overlay}) // of strings
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, "overlay.json"), text, 0o600)); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = command, append(os.Environ(), "GOWORK=off")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestCodeThatIsThereIsNoWork(t *testing.T) {
	f := &candidateSet{bench: new(result.Bench), current: new(candidate)}
	c := &candidate{Traits: codecs.Traits{Generator: "msgp", Tag: "msg"}}
	if got := strings.Join(f.extraWork(c), "; "); got != "add msg tags; run msgp" {
		t.Errorf("without code: %s", got)
	}
	if c.HasCode = true; f.extraWork(c) != nil {
		t.Errorf("with code: %s", f.extraWork(c))
	}
}
