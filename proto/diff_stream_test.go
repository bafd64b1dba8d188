package proto_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/encoding/protowire"
	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/proto"
)

func TestStreamsAgainstProtodelim(t *testing.T) {
	types := generatedTypes()
	prototest.Run(t, 600, func(r enginetest.Rand) error {
		typ := enginetest.Pick(r, types...)
		data, err := compareEncoders(r, typ)
		if err != nil {
			return fmt.Errorf("encoding %s: %w", typ.Descriptor().Name(), err)
		}
		if r.Chance(50) {
			data = enginetest.Damage(r, data, wireTokens...)
		}
		config := proto.Config{
			MaxSize:   enginetest.Pick(r, 0, 0, 1+r.IntN(200)),
			Ownership: enginetest.Pick(r, proto.Shared, proto.Separate, proto.Aliased),
		}
		reader := enginetest.Pick(r, bufferless, iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader)
		if err := compareDecoders(config, typ, reader(bytes.NewReader(data)), data); err != nil {
			return fmt.Errorf("decoding %s with %+v: %w\ninput: %.900x", typ.Descriptor().Name(), config, err, data)
		}
		return nil
	})
}

func bufferless(r io.Reader) io.Reader { return r }

// compareEncoders returns a stream of random messages. One that is refused must
// leave nothing in it.
func compareEncoders(r enginetest.Rand, typ protoreflect.MessageType) ([]byte, error) {
	var got, want bytes.Buffer
	encoder := codecFor(proto.Config{Deterministic: true}).NewEncoder(&got)
	for range r.IntN(5) {
		m := prototest.RandomMessage(typ, r.Uint64())
		_, refusal := protodelim.MarshalOptions{MarshalOptions: pb.MarshalOptions{Deterministic: true}}.MarshalTo(&want, m)
		if err := encoder.Encode(m); (err == nil) != (refusal == nil) {
			return nil, fmt.Errorf("got %s, want %s", errorText(err), errorText(refusal))
		}
	}
	return want.Bytes(), bytesDiff("streams", got.Bytes(), want.Bytes())
}

// compareDecoders reads up to the first error. It compares the messages only
// then, since a later one must not have changed an earlier one.
func compareDecoders(config proto.Config, typ protoreflect.MessageType, input io.Reader, data []byte) error {
	decoder, rest := codecFor(config).NewDecoder(input), bufio.NewReader(bytes.NewReader(data))
	options := protodelim.UnmarshalOptions{UnmarshalOptions: pb.UnmarshalOptions{NoLazyDecoding: true}, MaxSize: int64(config.MaxSize)}
	var pairs [][2]pb.Message
	for {
		got, want := typ.New().Interface(), typ.New().Interface()
		refusal := options.UnmarshalFrom(rest, want)
		if refusal == nil {
			refusal = pb.CheckInitialized(want) // which Unmarshal skips too readily
		}
		if err := streamOutcomeDiff(guard(func() error { return decoder.Decode(got) }), refusal, data); err != nil {
			return fmt.Errorf("message %d: %w", len(pairs), err)
		}
		if refusal != nil {
			break
		}
		pairs = append(pairs, [2]pb.Message{got, want})
	}
	for i, pair := range pairs {
		if err := messageDiff(pair[0], pair[1]); err != nil {
			return fmt.Errorf("message %d: %w", i, err)
		}
	}
	return nil
}

func streamOutcomeDiff(got, want error, data []byte) error {
	var agree bool
	switch {
	case errors.Is(want, io.EOF):
		agree = got == io.EOF //nolint:errorlint // Callers may compare it so.
	case errors.Is(want, io.ErrUnexpectedEOF):
		agree = errors.Is(got, io.ErrUnexpectedEOF)
	case isA[*protodelim.SizeTooLargeError](want):
		agree = isA[*proto.LimitError](got)
	default:
		return outcomeDiff(got, want, data)
	}
	if !agree {
		return fmt.Errorf("got %s, want %s", errorText(got), errorText(want))
	}
	return nil
}

func TestStreamAtTheDefaultSizeLimit(t *testing.T) {
	const overhead = 5 // the label's tag and length
	for _, size := range []int{4 << 20, 4<<20 + 1} {
		data := protowire.AppendBytes(nil, canonical(&testpb.Tree{Label: strings.Repeat("x", size-overhead)}))
		err := proto.NewDecoder(bytes.NewReader(data)).Decode(new(plainTree))
		if size == 4<<20 && err != nil || size > 4<<20 && !isA[*proto.LimitError](err) {
			t.Errorf("a message of %d bytes: %s", size, errorText(err))
		}
		if err := compareDecoders(proto.Config{}, typeOf(&testpb.Tree{}), bytes.NewReader(data), data); err != nil {
			t.Errorf("a message of %d bytes: %v", size, err)
		}
	}
}

func TestStreamWithAFalseLength(t *testing.T) {
	codec := codecFor(proto.Config{MaxSize: 1 << 30})
	data := append(protowire.AppendVarint(nil, 1<<30), "short"...)
	var err error
	used := enginetest.Allocated(func() { err = codec.NewDecoder(bytes.NewReader(data)).Decode(new(plainTree)) })
	if !errors.Is(err, io.ErrUnexpectedEOF) || offsetOf(err) < 0 || used > 1<<20 {
		t.Errorf("allocated %d bytes for %s", used, errorText(err))
	}
}

func TestStreamPassesOnIOErrors(t *testing.T) {
	broken := errors.New("broken")
	for _, start := range []string{"", "80", "04 3801"} {
		input := io.MultiReader(bytes.NewReader(unhex(start)), iotest.ErrReader(broken))
		if err := proto.NewDecoder(input).Decode(new(plainTree)); !errors.Is(err, broken) {
			t.Errorf("reading after %q: %s", start, errorText(err))
		}
	}
	reader, writer := io.Pipe()
	reader.CloseWithError(broken)
	if err := proto.NewEncoder(writer).Encode(plainTree{}); !errors.Is(err, broken) {
		t.Errorf("writing: %s", errorText(err))
	}
}
