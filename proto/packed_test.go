package proto_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/proto"
)

// A short list is read by whole words if enough input follows it.
func TestShortPackedLists(t *testing.T) {
	type lists struct {
		Wide   []int64 `protobuf:"1"`
		Narrow []int32 `protobuf:"2"`
		After  []byte  `protobuf:"3"`
	}
	enginetest.Run(t, 3000, func(r enginetest.Rand) error {
		want, mostBits := lists{After: []byte(strings.Repeat("\xff", 1+r.IntN(100)))}, enginetest.Pick(r, 7, 14, 15, 56, 57, 64)
		var numbers []byte
		for range 1 + r.IntN(70) {
			x := r.Uint64() >> (64 - r.IntN(mostBits+1))
			numbers, want.Wide, want.Narrow = protowire.AppendVarint(numbers, x), append(want.Wide, int64(x)), append(want.Narrow, int32(x))
			if len(numbers) > 66 {
				break
			}
		}
		message := func() []byte {
			data := protowire.AppendBytes([]byte{1<<3 | 2}, numbers)
			data = protowire.AppendBytes(append(data, 2<<3|2), numbers)
			return protowire.AppendBytes(append(data, 3<<3|2), want.After)
		}
		var got lists
		if err := errors.Join(decodeCopy(proto.Config{}, message(), &got), enginetest.Diff(got, want)); err != nil {
			return fmt.Errorf("%x: %w", numbers, err)
		}
		numbers[len(numbers)-1] |= 0x80
		if err := proto.Unmarshal(message(), &got); !isA[*proto.SyntaxError](err) {
			return fmt.Errorf("%x is cut off, and gives %w", numbers, err)
		}
		return nil
	})
}
