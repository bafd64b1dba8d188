//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"io"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/mem"
	v1 "github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/ownership"
)

// Ownership says what memory decoded values share. It is the same type in all the codecs'
// packages, and its String method gives the name of the constant.
type Ownership = ownership.Mode

const (
	// Shared lets the text of one call, and values of under 16 bytes without
	// pointers, share blocks of at most 512 bytes. All else has its own allocation.
	Shared Ownership = ownership.Shared

	// Separate gives each value its own allocation.
	Separate Ownership = ownership.Separate

	// Aliased lets strings without escapes point into the input of Unmarshal,
	// which must then never change. UnmarshalRead treats it as Shared.
	Aliased Ownership = ownership.Aliased
)

// A LimitError reports input that exceeds a limit of a [Config].
type LimitError = v1.LimitError

// A Config describes a [Codec]. The zero Config behaves as encoding/json/v2 does, except that
// a Codec refuses to lose the fields of a generated Protobuf message.
type Config struct {
	// Ownership says what memory decoded values share.
	Ownership Ownership

	// MaxDepth limits the nesting of a value that is decoded. Zero means
	// 10,000, which is also the highest.
	MaxDepth int

	// MaxSize limits the bytes of the input. Zero means no limit, but 4 MiB for UnmarshalRead.
	MaxSize int

	// MaxMemory limits the bytes that the result of one call takes, which can be far more
	// than the input if that has tiny elements of a large type. Zero means no limit.
	MaxMemory int

	// Options apply to every call. [JoinOptions] makes one of several.
	Options Options
}

// A Codec encodes and decodes with one [Config]. It is immutable and safe for concurrent
// use. The zero Codec is not usable.
type Codec struct {
	engine jsonrules.Engine
	rules  *jsonrules.Rules
}

// New returns a Codec, or an error that names the invalid field of config.
func New(config Config) (*Codec, error) {
	if err := fault.CheckConfig("json", config.Ownership, config.MaxDepth, config.MaxSize, config.MaxMemory); err != nil {
		return nil, err
	}
	limits := jsonrules.Limits{Ownership: config.Ownership, MaxDepth: config.MaxDepth, MaxSize: config.MaxSize, MaxMemory: config.MaxMemory}
	c := &Codec{engine: jsonrules.NewEngine(limits), rules: jsonrules.Default}
	if config.Options != nil {
		c.rules = jsonrules.Read([]Options{config.Options})
	}
	return c, nil
}

// Marshal is like the function [Marshal], with the codec's Config. It refuses a generated
// Protobuf message that it might not write whole.
func (c *Codec) Marshal(in any) ([]byte, error) {
	if err := c.engine.CheckWriting(in); err != nil {
		return nil, err
	}
	return c.engine.Marshal(in, c.rules)
}

// Append is like the function [Append], with the codec's Config.
func (c *Codec) Append(dst []byte, in any) ([]byte, error) { return c.engine.Append(dst, in, c.rules) }

// MarshalWrite is like the function [MarshalWrite], and refuses what [Codec.Marshal] does.
func (c *Codec) MarshalWrite(out io.Writer, in any) error {
	if err := c.engine.CheckWriting(in); err != nil {
		return err
	}
	return c.engine.MarshalWrite(out, in, c.rules)
}

// Unmarshal is like the function [Unmarshal], with the codec's Config. For a generated
// Protobuf message it refuses a key whose value would be lost.
func (c *Codec) Unmarshal(in []byte, out any) error {
	if err := c.engine.CheckReading(in, out); err != nil {
		return err
	}
	return c.engine.Unmarshal(nil, in, out, c.rules)
}

// UnmarshalIn is like the function [UnmarshalIn], with the codec's Config.
func (c *Codec) UnmarshalIn(a *arena.Arena, in []byte, out any) error {
	return c.engine.Unmarshal((*mem.Arena)(a), in, out, c.rules)
}

// UnmarshalRead is [Codec.Unmarshal] for all that in holds. It reads the input before it
// decodes any, and stops past the Config's MaxSize, or 4 MiB if that is zero.
func (c *Codec) UnmarshalRead(in io.Reader, out any) error {
	return c.engine.UnmarshalAll(in, out, c.rules)
}
