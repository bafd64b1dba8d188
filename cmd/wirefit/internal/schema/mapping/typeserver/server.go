package typeserver

import (
	"encoding/gob"
	"fmt"
	"os"
	"reflect"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

// Serve answers the requests on standard input until that ends, and exits.
func Serve(root reflect.Type) {
	out := os.Stdout
	os.Stdout = os.Stderr // the user's methods may print
	_, err := out.WriteString(Marker)
	requests, responses, s := gob.NewDecoder(os.Stdin), gob.NewEncoder(out), newServer(root)
	for err == nil {
		var r Request
		if requests.Decode(&r) != nil {
			os.Exit(0)
		}
		err = responses.Encode(s.answer(&r))
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

// A server knows the types that one root reaches.
type server struct {
	nodes  []*node
	byType map[reflect.Type]*node
}

func newServer(root reflect.Type) *server {
	s := &server{byType: map[reflect.Type]*node{}}
	s.node(root)
	return s
}

func (s *server) answer(r *Request) (response Response) {
	n := s.nodes[r.Type]
	err := recovered(func() (err error) {
		switch r.Op {
		case ListTypes:
			response.Types = s.list()
		case Schema:
			err = s.schema(r, &response)
		case Write:
			response.Data, err = s.write(n, r.To, r.Value)
		case Read:
			response.Value, err = s.read(n, r.From, r.Data)
		case Convert:
			err = s.convert(r, &response)
		}
		return err
	})
	if err != nil {
		response.Err = err.Error()
	}
	return response
}

// recovered returns a panic as an error. A method such as MarshalText often panics on a value
// that has no name.
func recovered(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return run()
}

// A codec takes pointers.
type codec struct {
	marshal   func(v any) ([]byte, error)
	unmarshal func(data []byte, v any) error
}

// The codecs have their defaults, but sort maps so that equal values have equal bytes. Their
// Configs are valid.
var (
	sortedProto, _   = proto.New(proto.Config{Deterministic: true, DiscardUnknown: true})
	sortedMsgpack, _ = msgpack.New(msgpack.Config{Deterministic: true})

	codecs = [formats]codec{
		Proto:   {sortedProto.Marshal, sortedProto.Unmarshal},
		JSON:    {json.Marshal, json.Unmarshal},
		Msgpack: {sortedMsgpack.Marshal, sortedMsgpack.Unmarshal},
	}
)
