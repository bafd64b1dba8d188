// Wirefit measures Go's serialization libraries on your own data.
//
//	wirefit scan [PACKAGES]   list what your module serializes, and with which codec
//	wirefit capture COMMAND   record the JSON messages of your module
//	wirefit bench INPUT...    measure every codec on your messages, and recommend one
//	wirefit load INPUT...     measure the codecs inside a service, under load
//	wirefit report FILE       show or advise on a saved result
//	wirefit compare OLD NEW   show what changed between two saved results
//	wirefit schema INPUT...   write Go types or a .proto file for your messages
//	wirefit convert INPUT...  convert among JSON, MessagePack and Protobuf
//	wirefit inspect INPUT...  show what Protobuf or MessagePack bytes hold
//	wirefit compat OLD NEW    show what a change of schema breaks
//	wirefit suite             score Wirefit's codecs on the standard workloads
//	wirefit sweep             show how speed follows the shape of a message
//	wirefit cache             show or clear the programs that were built
//	wirefit completion SHELL  print a script for completion by Tab
//	wirefit version           show the version, and how it was built
package main

import (
	"context"
	"os"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/cli"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
)

func main() {
	ctx, stop := interrupt.Context(context.Background())
	code := cli.Run(ctx, cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, os.Args[1:])
	stop()
	os.Exit(code)
}
