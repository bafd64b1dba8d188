package json_test

import (
	"fmt"
	"log"
	"math/big"
	"strings"
	"time"

	"github.com/wirefit/wirefit/json"
)

func ExampleConvert() {
	millis := json.Convert(
		func(t time.Time) (int64, error) { return t.UnixMilli(), nil },
		func(ms int64) (time.Time, error) { return time.UnixMilli(ms).UTC(), nil },
	)
	codec, err := json.New(json.Config{Conversions: []json.Conversion{millis}})
	if err != nil {
		log.Fatal(err)
	}
	data, err := codec.Marshal(map[string]time.Time{"paid": time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)})
	fmt.Println(string(data), err)
	// Output: {"paid":1772366400000} <nil>
}

// A Number keeps every digit of a decimal, and is written without quotes.
func ExampleConvert_decimal() {
	decimal := json.Convert(
		func(r big.Rat) (json.Number, error) {
			places, exact := r.FloatPrec()
			if !exact {
				return "", fmt.Errorf("%v is not a decimal", &r)
			}
			return json.Number(r.FloatString(places)), nil
		},
		func(n json.Number) (r big.Rat, err error) {
			if strings.ContainsAny(string(n), "eE") { // 1e-999999 is short, and its value is not
				return r, fmt.Errorf("%s has an exponent", n)
			}
			err = r.UnmarshalText([]byte(n))
			return r, err
		},
	)
	codec, err := json.New(json.Config{Conversions: []json.Conversion{decimal}})
	if err != nil {
		log.Fatal(err)
	}
	var prices []*big.Rat
	if err := codec.Unmarshal([]byte(`[0.1, 0.2]`), &prices); err != nil {
		log.Fatal(err)
	}
	data, err := codec.Marshal(new(big.Rat).Add(prices[0], prices[1]))
	fmt.Println(string(data), err)
	_, err = codec.Marshal(map[string]any{"shares": []*big.Rat{big.NewRat(1, 3)}})
	fmt.Println(err)
	// Output:
	// 0.3 <nil>
	// json: cannot convert big.Rat to json.Number in shares[0]: 1/3 is not a decimal
}
