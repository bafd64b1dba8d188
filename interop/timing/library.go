//go:build interop

package main

import (
	stdjson "encoding/json"
	"os"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

// out is where interop/Makefile installs and builds the peers.
const out = "../../.build/interop"

// workerArg makes this program the worker of a Go library.
const workerArg = "worker"

// A language says how to start its worker.
type language struct {
	name    string
	command []string
	jit     bool // it has a JIT compiler, so it needs a longer warm-up
}

var (
	golang = &language{name: "Go", command: []string{os.Args[0], workerArg}}
	python = &language{name: "Python", command: []string{
		"env", "PYTHONPATH=" + out + "/timing/python", out + "/venv/bin/python", "-B", "python/worker.py",
	}}
	// The heap has a fixed size and is pre-touched, like that of a long-running service.
	java = &language{name: "Java", jit: true, command: []string{
		"java", "-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC",
		"-cp", out + "/timing/classes:" + out + "/maven/*", "Worker",
	}}
)

type library struct {
	language     *language
	name, format string
	generated    bool // it encodes only generated classes, which the caller has to build
}

func (l library) String() string { return l.language.name + " " + l.name }

// libraries lists the usual JSON library of each language before its others.
var libraries = []library{
	{golang, "encoding/json", "json", false},
	{golang, "wirefit/json", "json", false},
	{golang, "wirefit/msgpack", "msgpack", false},
	{golang, "wirefit/proto", "proto", false},
	{python, "json", "json", false},
	{python, "orjson", "json", false},
	{python, "msgpack", "msgpack", false},
	{python, "protobuf", "proto", true},
	{java, "jackson", "json", false},
	{java, "jackson-msgpack", "msgpack", false},
	{java, "protobuf-java", "proto", true},
}

// operations returns what is timed, by the names that the workers know.
func (l library) operations() []string {
	if l.generated {
		return allOperations
	}
	return allOperations[:3]
}

var allOperations = []string{"decode", "decode+read", "encode", "build+encode"}

type codec struct {
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

var goCodecs = map[string]codec{
	"encoding/json":   {stdjson.Marshal, stdjson.Unmarshal},
	"wirefit/json":    {json.Marshal, json.Unmarshal},
	"wirefit/msgpack": {msgpack.Marshal, msgpack.Unmarshal},
	"wirefit/proto":   {proto.Marshal, proto.Unmarshal},
}

// formats has the reference codec of each format. It writes the input for all libraries of
// that format, and decodes their output.
var formats = map[string]codec{
	"json":    goCodecs["encoding/json"],
	"msgpack": goCodecs["wirefit/msgpack"],
	"proto":   goCodecs["wirefit/proto"],
}
