package rpctest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
	"github.com/wirefit/wirefit/rpc/internal/grpctest"
	"github.com/wirefit/wirefit/rpc/internal/must"
)

const stockContentType = "application/grpc"

// Protobuf is registered only in a child process, so that this one keeps grpc-go's own
// codec.
func init() {
	encoding.RegisterCodec(must.Get(json.New(json.Config{})))
	encoding.RegisterCodec(must.Get(msgpack.New(msgpack.Config{})))
}

func serveInProcess(t *testing.T, options ...grpc.ServerOption) (addr string) {
	addr, stop, err := grpctest.Serve(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return addr
}

func serveInChild(t *testing.T, program string) (addr string) {
	cmd := exec.Command(program)
	cmd.Stderr = t.Output()
	stdin, stdout := must.Get(cmd.StdinPipe()), must.Get(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stdin.Close()
		if err := cmd.Wait(); err != nil {
			t.Error(err)
		}
	})
	if _, err := fmt.Fscanln(stdout, &addr); err != nil {
		t.Fatal(err)
	}
	return addr
}

func dialInProcess(t *testing.T, addr string) grpctest.Client {
	client := must.Get(grpctest.Dial(addr))
	t.Cleanup(func() { client.Close() })
	return client
}

func checkStockServices(t *testing.T, client grpctest.Client) {
	t.Helper()
	if got, err := client.CheckHealth(t.Context()); err != nil || got != stockContentType {
		t.Errorf("health check: got %q, %v", got, err)
	}
	if got, err := client.Reflect(t.Context()); err != nil || got != stockContentType {
		t.Errorf("reflection: got %q, %v", got, err)
	}
}

// The other tests rely on what this one shows: which Content-Type a stock client sends,
// and that a call with a plain struct can succeed only through our codec.
func TestStockGRPCRefusesPlainStructs(t *testing.T) {
	client := dialInProcess(t, serveInProcess(t))
	if got, err := client.GreetGenerated(t.Context(), "Generated"); err != nil || got != stockContentType {
		t.Errorf("generated messages: got %q, %v", got, err)
	}
	_, clientErr := client.GreetPlain(t.Context(), "Generated")
	_, serverErr := client.GreetGenerated(t.Context(), "Plain")
	for end, err := range map[string]error{"client": clientErr, "server": serverErr} {
		if err == nil || !strings.Contains(err.Error(), "want proto.Message") {
			t.Errorf("a plain struct in the %s: got %v", end, err)
		}
	}
}

func TestRegisteredProtobuf(t *testing.T) {
	program := filepath.Join(t.TempDir(), "registered.exe")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", program, "../grpctest/registered").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	ours, stock := serveInChild(t, program), serveInProcess(t)

	t.Run("stock client, our server", func(t *testing.T) {
		client := dialInProcess(t, ours)
		for _, method := range []string{"Plain", "Generated"} {
			if got, err := client.GreetGenerated(t.Context(), method); err != nil || got != stockContentType {
				t.Errorf("%s: got %q, %v", method, got, err)
			}
		}
		checkStockServices(t, client)
	})
	for _, test := range []struct{ name, addr, method string }{
		{"our client, stock server", stock, "Generated"},
		{"ours at both ends", ours, "Plain"},
	} {
		t.Run(test.name, func(t *testing.T) {
			out, err := exec.CommandContext(t.Context(), program, test.addr, test.method).CombinedOutput()
			if err != nil || !slices.Equal(strings.Fields(string(out)), slices.Repeat([]string{stockContentType}, 3)) {
				t.Errorf("the greeter, the health check and reflection: got %q, %v", out, err)
			}
		})
	}
	t.Run("JSON to a server that has not registered it", func(t *testing.T) {
		_, err := dialInProcess(t, ours).GreetPlain(t.Context(), "Plain", grpc.CallContentSubtype("json"))
		if err == nil || !strings.Contains(err.Error(), "proto: malformed input") {
			t.Errorf("got %v, want an error from the server's Protobuf codec", err)
		}
	})
}

func TestRegisteredJSONAndMessagePack(t *testing.T) {
	client := dialInProcess(t, serveInProcess(t))
	for _, name := range []string{"json", "msgpack"} {
		t.Run(name, func(t *testing.T) {
			if got, err := client.GreetPlain(t.Context(), "Plain", grpc.CallContentSubtype(name)); err != nil || got != stockContentType+"+"+name {
				t.Errorf("got %q, %v", got, err)
			}
			checkStockServices(t, client)
		})
	}
}

// These are the reasons that docs/services.md gives against forcing a codec.
func TestForcedCodecs(t *testing.T) {
	force := grpc.ForceCodec(must.Get(proto.New(proto.Config{})))
	if got, err := dialInProcess(t, serveInProcess(t)).GreetPlain(t.Context(), "Generated", force); err != nil || got != "application/grpc+proto" {
		t.Errorf("ForceCodec: got %q, %v", got, err)
	}
	for _, name := range []string{"json", "msgpack"} {
		client := dialInProcess(t, serveInProcess(t, grpc.ForceServerCodec(encoding.GetCodec(name))))
		if _, err := client.CheckHealth(t.Context()); err == nil || !strings.Contains(err.Error(), "unmarshal") {
			t.Errorf("a health check of a server with %s forced: got %v", name, err)
		}
	}
}
