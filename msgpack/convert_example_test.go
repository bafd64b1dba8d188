package msgpack_test

import (
	"database/sql"
	"fmt"
	"log"

	"github.com/wirefit/wirefit/msgpack"
)

func ExampleConvert() {
	nullable := msgpack.Convert(
		func(s sql.NullString) (*string, error) {
			if !s.Valid {
				return nil, nil
			}
			return &s.String, nil
		},
		func(s *string) (sql.NullString, error) {
			if s == nil {
				return sql.NullString{}, nil
			}
			return sql.NullString{String: *s, Valid: true}, nil
		},
	)
	codec, err := msgpack.New(msgpack.Config{Conversions: []msgpack.Conversion{nullable}})
	if err != nil {
		log.Fatal(err)
	}
	data, err := codec.Marshal([]sql.NullString{{String: "a", Valid: true}, {}})
	if err != nil {
		log.Fatal(err)
	}
	var notes []sql.NullString
	err = codec.Unmarshal(data, &notes)
	fmt.Printf("% x %v %v\n", data, notes, err)
	// Output: 92 a1 61 c0 [{a true} { false}] <nil>
}
