package proto_test

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/proto"
)

type manyTexts struct {
	First  string            `protobuf:"1"`
	Bytes  []byte            `protobuf:"2"`
	Second string            `protobuf:"3"`
	Null   sql.NullString    `protobuf:"4"`
	List   []string          `protobuf:"5"`
	Count  *int32            `protobuf:"6"`
	Map    map[string]string `protobuf:"7"`
	Inner  []manyTexts       `protobuf:"8"`
}

// Short strings are checked a block at a time. Parts of a character that would be whole side
// by side in a block must still be refused, with the error that a check of each string gives.
func TestTextIsCheckedAsIfOneByOne(t *testing.T) {
	unchecked, separate := codecFor(proto.Config{DisableUTF8Check: true}), codecFor(proto.Config{Ownership: proto.Separate})
	refused := 0
	enough := enginetest.Run(t, 3000, func(r enginetest.Rand) error {
		var rest string // of the character at which the last text was cut
		valid := true
		text := func() string {
			s := rest + strings.Repeat(enginetest.Pick(r, "a", "é", "茶", "😀"), enginetest.Pick(r, 0, 1, 3, 9, 40, 200))
			if rest = ""; r.Chance(4) {
				cut := 1 + r.IntN(3)
				s, rest = s+"😀"[:cut], "😀"[cut:]
			}
			return s
		}
		checked := func() string {
			s := text()
			valid = valid && utf8.ValidString(s)
			return s
		}
		message := func() manyTexts {
			return manyTexts{
				First: checked(), Bytes: []byte(text() + "\xff"), Second: checked(), Null: sql.NullString{String: checked(), Valid: true},
				List: []string{checked(), checked()}, Count: new(int32(-1)), Map: map[string]string{checked(): checked()},
			}
		}
		sent := message()
		sent.Inner = []manyTexts{message()}
		data, err := unchecked.Marshal(&sent)
		if err != nil {
			return err
		}
		var got manyTexts
		err, want := decodeCopy(proto.Config{}, data, &got), separate.Unmarshal(data, new(manyTexts))
		if fmt.Sprint(err) != fmt.Sprint(want) || valid == errors.Is(err, proto.ErrInvalidUTF8) {
			return fmt.Errorf("valid is %t; got %w, want %w", valid, err, want)
		}
		if !valid {
			refused++
			return nil
		}
		return errors.Join(err, enginetest.Diff(got, sent))
	})
	if enough && refused < 50 {
		t.Errorf("only %d inputs were refused", refused)
	}
}

func TestUserCodeRunsOnceAndOnlyBeforeInvalidText(t *testing.T) {
	type word struct{ text string }
	type message struct {
		Words []word `protobuf:"1"`
	}
	var seen []string
	c, err := proto.New(proto.Config{Conversions: []proto.Conversion{proto.Convert(
		func(w word) (string, error) { return w.text, nil },
		func(s string) (word, error) {
			seen = append(seen, s)
			return word{s}, nil
		})}})
	if err != nil {
		t.Fatal(err)
	}
	after := strings.Repeat("\x0a\x05after", 30)
	for range 3 { // the first call has no block yet
		seen = nil
		err := c.Unmarshal([]byte("\x0a\x03one\x0a\x03two\x0a\x03b\xffd"+after), new(message))
		if e, ok := errors.AsType[*proto.SyntaxError](err); !ok || e.Offset != 12 || e.Path != "Words[2]" || fmt.Sprint(seen) != "[one two]" {
			t.Errorf("the conversion saw %q, and the error is %v", seen, err)
		}
		if err := c.Unmarshal([]byte(after), new(message)); err != nil {
			t.Fatal(err)
		}
	}
}
