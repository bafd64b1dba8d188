package protocheck_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

func TestPiecesAreSmallAndGiveTheSameResultAsTheWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.proto")
	if err := os.WriteFile(path, []byte(`edition = "2023";
		message M { repeated M list = 1; repeated int32 ints = 2; repeated fixed64 ids = 3; map<int32, M> map = 4; string text = 5;
			M group = 6 [features.message_encoding = DELIMITED]; extensions 7; }
		extend M { M extra = 7; }`), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := protosource.Open(path, "M", nil)
	if err != nil {
		t.Fatal(err)
	}
	field := func(tag byte, content string) string { return string(protowire.AppendString([]byte{tag}, content)) }
	many := func(unit string) string { return strings.Repeat(unit, 2*protocheck.PieceBytes) }
	for i, inner := range []string{
		many("\x0a\x00"), many("\x0a\x00") + "\x0a\x01", many("\x0a\x00") + field(0x2a, "\xff"), many("\x78\x01"),
		field(0x12, many("\x80\x80\x01")), field(0x12, many("\x01")+"\x80"), field(0x12, many("\x80")+"\x01"),
		field(0x1a, many("12345678")), field(0x1a, many("12345678")+"1"),
	} {
		for j, wire := range []string{inner, field(0x0a, inner), field(0x22, field(0x12, inner)), "\x33" + inner + "\x34", field(0x3a, inner), field(0x7a, inner)} {
			whole := protocheck.Unmarshal(proto.UnmarshalOptions{Resolver: s.Types}, []byte(wire), dynamicpb.NewMessage(s.Message))
			largest := 0
			err := protocheck.InPieces(s.Type, []byte(wire), func(piece *dynamicpb.Message) {
				largest = max(largest, proto.Size(piece)-len(piece.GetUnknown()))
			})
			if (err == nil) != (whole == nil) || largest > protocheck.PieceBytes+16 {
				t.Errorf("content %d in place %d: %v with a piece of %d bytes, and as a whole %v", i, j, err, largest, whole)
			}
		}
	}
}
