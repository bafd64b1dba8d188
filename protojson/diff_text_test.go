package protojson_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/protojson"
)

// readAll compares the reading of each text as a message like m, with and without
// DiscardUnknown. It stops after a few differences.
func (c *comparison) readAll(t *testing.T, m pb.Message, texts ...string) {
	t.Helper()
	failures := 0
	for _, text := range texts {
		for _, discard := range []bool{false, true} {
			if err := c.unmarshal(protojson.UnmarshalOptions{DiscardUnknown: discard}, []byte(text), typeOf(m), 0); err != nil {
				t.Error(err)
				failures++
				break
			}
		}
		if failures == 3 {
			return
		}
	}
}

// sample returns all of list, or every tenth element where tests must be quick.
func sample(list []string, offset int) (some []string) {
	for i, text := range list {
		if !testing.Short() && !enginetest.Race || (i+offset)%10 == 0 {
			some = append(some, text)
		}
	}
	return some
}

// literalsFor returns the literals that a field might take, and a few that it cannot.
func literalsFor(field protoreflect.FieldDescriptor) []string {
	own := slices.Concat(numberLiterals, quoted(numberLiterals), quotedNumbers)
	switch kind := field.Kind(); {
	case field.IsMap():
		return literalsFor(field.MapValue())
	case kind == protoreflect.BoolKind:
		own = nil
	case kind == protoreflect.StringKind:
		own = stringLiterals
	case kind == protoreflect.BytesKind:
		own = slices.Concat(bytesLiterals, stringLiterals)
	case kind == protoreflect.EnumKind:
		own = slices.Concat(enumLiterals, numberLiterals, stringLiterals)
	case field.Message() != nil:
		name := field.Message().Name()
		if name != "Value" && name != "ListValue" && strings.HasSuffix(string(name), "Value") {
			return literalsFor(field.Message().Fields().Get(0))
		}
		own = map[protoreflect.Name][]string{
			"Timestamp": timeLiterals, "Duration": durationLiterals, "FieldMask": maskLiterals, "Any": anyLiterals,
			"Value": slices.Concat(numberLiterals, stringLiterals, []string{`"NaN"`}),
		}[name]
	}
	return slices.Concat(own, otherLiterals, []string{`1`, `""`, `"1"`})
}

func TestLiteralsInEveryField(t *testing.T) {
	var c comparison
	for _, m := range []pb.Message{&testpb.Kinds3{}, &testpb.OpaqueKinds{}, &testpb.WellKnown{}, &testpb.Names{}} {
		for i, field := range prototest.Fields(m.ProtoReflect().Descriptor()) {
			form := `{%q:%s}`
			switch {
			case field.IsList():
				form = `{%q:[%s]}`
			case field.IsMap() && field.MapKey().Kind() == protoreflect.BoolKind:
				form = `{%q:{"true":%s}}`
			case field.IsMap():
				form = `{%q:{"1":%s}}`
			}
			var texts []string
			for _, literal := range sample(literalsFor(field), i) {
				texts = append(texts, fmt.Sprintf(form, field.Name(), literal))
			}
			for _, whole := range []string{"null", "[]", "{}", "1"} {
				texts = append(texts, fmt.Sprintf(`{%q:%s}`, field.Name(), whole))
			}
			t.Run(string(field.FullName()), func(t *testing.T) { c.readAll(t, m, texts...) })
		}
	}
}

// TestLiteralsAlone has each literal end the input, and be the value of an unknown key.
func TestLiteralsAlone(t *testing.T) {
	var c comparison
	known := new(testpb.WellKnown).ProtoReflect()
	for i, field := range prototest.Fields(known.Descriptor()) {
		if field.Message() != nil && strings.HasPrefix(string(field.Name()), "one_") {
			c.readAll(t, known.NewField(field).Message().Interface(), append(sample(literalsFor(field), i), "", " ", "1 2", "{}{}", "\ufeff{}")...)
		}
	}
	for _, literal := range literals {
		c.readAll(t, &testpb.Tree{}, `{"other":`+literal+`}`, `{"other":[`+literal+`,0],"count":1}`)
	}
}

// TestEveryChangeOfOneCharacter replaces or drops each character of the forms that a quick
// parser might check too loosely. The replacements include the neighbours of the digits.
func TestEveryChangeOfOneCharacter(t *testing.T) {
	var c comparison
	for key, values := range map[string][]string{
		"oneTimestamp": {`"2024-02-29T23:59:59Z"`, `"1900-10-30T10:20:30.123Z"`, `"0001-01-01T00:00:00.000000001Z"`, `"9999-12-31T20:00:00.123456-03:30"`},
		"oneDuration":  {`"-315576000000.999999999s"`, `"0.010s"`},
		"oneInt64":     {`"-9223372036854775808"`, `9223372036854775807`, `"1.50e+2"`},
		"oneUint32":    {`4294967295`, `"10"`},
		"oneFloat":     {`-3.40282e+38`, `"-Infinity"`},
		"oneBytes":     {`"AAECAw=="`, `"` + strings.Repeat("09az", 17) + `"`},
		"oneMask":      {`"aB.c,d9"`},
	} {
		var texts []string
		for _, value := range values {
			for at := range len(value) {
				for _, other := range append(strings.Split(`01239/:-+.,_=eETZs "`, ""), "", "\xb0") {
					texts = append(texts, fmt.Sprintf(`{%q:%s}`, key, value[:at]+other+value[at+1:]))
				}
			}
		}
		c.readAll(t, &testpb.WellKnown{}, sample(texts, 0)...)
	}
}

// TestTheEndOfEveryMonth covers each rule for leap years, in both directions.
func TestTheEndOfEveryMonth(t *testing.T) {
	var c comparison
	for _, year := range []int{1, 4, 100, 400, 1900, 1969, 2000, 2023, 2024, 2100, 9999} {
		for month := time.January; month <= time.December; month++ {
			for day := 28; day <= 32; day++ {
				c.readAll(t, &timestamppb.Timestamp{}, fmt.Sprintf(`"%04d-%02d-%dT23:59:59Z"`, year, month, day))
				if err := c.marshal(protojson.MarshalOptions{}, timestamppb.New(time.Date(year, month, day, 23, 59, 59, 0, time.UTC))); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}

// TestMapsOfEverySize passes the sizes at which a map grows, and repeats each key at the end.
func TestMapsOfEverySize(t *testing.T) {
	var c comparison
	for _, m := range []pb.Message{&testpb.Kinds3{}, &testpb.OpaqueKinds{}} {
		for _, form := range []string{`{"mapString":{%s"%d":"last"}}`, `{"mapInt32":{%s"%d":"0"}}`} {
			entries := ""
			for size := range 35 {
				for last := range size + 1 { // only the highest is a new key
					text := fmt.Appendf(nil, form, entries, last)
					if err := c.unmarshal(protojson.UnmarshalOptions{}, text, typeOf(m), uint64(size*100+last)); err != nil {
						t.Fatal(err)
					}
				}
				entries += fmt.Sprintf(`"%d":"%[1]d",`, size)
			}
		}
	}
}

func TestMapKeys(t *testing.T) {
	var c comparison
	m := &testpb.Kinds3{}
	for i, field := range prototest.Fields(m.ProtoReflect().Descriptor()) {
		if !field.IsMap() {
			continue
		}
		value := map[protoreflect.Kind]string{
			protoreflect.BoolKind: "true", protoreflect.StringKind: `""`, protoreflect.BytesKind: `""`, protoreflect.MessageKind: "{}",
		}[field.MapValue().Kind()]
		if value == "" {
			value = "1"
		}
		var texts []string
		for _, key := range sample(keyLiterals, i) {
			// The second text repeats a key if this one is another spelling of 1.
			texts = append(texts, fmt.Sprintf(`{%q:{%s:%s}}`, field.Name(), key, value), fmt.Sprintf(`{%q:{"1":%[3]s,%[2]s:%[3]s}}`, field.Name(), key, value))
		}
		c.readAll(t, m, texts...)
	}
}

// TestKeysThatMeet covers what one member of an object means for another.
func TestKeysThatMeet(t *testing.T) {
	var c comparison
	for _, m := range []pb.Message{&testpb.Kinds3{}, &testpb.OpaqueKinds{}} {
		c.readAll(t, m,
			`{"oneInt32":1,"one_int32":1}`, `{"oneInt32":0,"oneInt32":0}`, `{"oneInt32":null,"oneInt32":1}`, `{"oneInt32":1,"oneInt32":null}`,
			`{"repBool":[],"repBool":[]}`, `{"child":{},"child":{}}`, `{"mapTree":{},"oneBool":true,"mapTree":{}}`, `{"optColour":1,"optColour":1}`,
			`{"oneInt32":1,"child":{"oneInt32":2},"oneInt64":3}`, `{"child":{"oneInt32":2},"oneInt32":1}`, `{"other":1,"other":2}`,
			`{"pickInt32":0,"pickString":""}`, `{"pickInt32":null,"pickString":""}`, `{"pickInt32":1,"pickTree":null}`, `{"pickInt32":1,"pickInt32":null}`,
			`{"pickColour":"NO_SUCH","pickInt32":1}`, `{"optColour":"NO_SUCH"}`, `{"oneColour":"NO_SUCH","oneColour":1}`,
			`{"repColour":["NO_SUCH",1,"NO_SUCH"]}`, `{"mapColour":{"1":"NO_SUCH","1":1}}`, `{"mapColour":{"1":1,"1":"NO_SUCH"}}`)
	}
	c.readAll(t, &testpb.WellKnown{}, `{"pickNull":null,"pickValue":null}`, `{"pickEmpty":null,"pickNull":null}`, `{"pickValue":null,"pickBool":true}`)
	c.readAll(t, &testpb.Names{},
		`{"left":1}`, `{"right":1,"left":2}`, `{"@type":"x","type":"y"}`, `{"other name":1}`, `{"renamed":1}`, `{"Leading":1,"doubleScore9x":2,"UPPERCASE":3}`,
		`{"q\"\\/\né<\u2028":1}`, "{\"q\"\\/\né<\u2028\":1}")
	c.readAll(t, &testpb.Kinds2{}, `{"single":{},"Many":[{}]}`, `{"Single":{},"single":{}}`, `{"number":-7,"closed":2}`)
	c.readAll(t, &testpb.Extendable{},
		`{"[wirefit.test.note]":"x","[wirefit.test.note]":"x"}`, `{"[wirefit.test.note]":null}`, `{"note":"x"}`, `{"[wirefit.test.needs]":[{}]}`,
		`{"[wirefit.test.opaque_count]":1}`, `{"[wirefit.test.Tree]":1}`, `{"[]":1}`)
	c.readAll(t, &testpb.Tree{}, `{"[wirefit.test.note]":"x"}`, `{"[no.such]":1}`, `{"[":1}`, `{"@type":"wirefit.test.Tree"}`)
}

func TestEveryTruncation(t *testing.T) {
	var c comparison
	types := generatedTypes()
	prototest.Run(t, 60, func(r enginetest.Rand) error {
		typ, o := enginetest.Pick(r, types...), randomUnmarshalOptions(r)
		text, err := referenceMarshal(protojson.MarshalOptions{AllowPartial: true}, prototest.RandomMessage(typ, r.Uint64()))
		if err != nil {
			return nil
		}
		text = respell(r, typ.Descriptor(), text)
		for size := range min(len(text), 300) {
			if err := c.unmarshal(o, text[:size], typ, 0); err != nil {
				return err
			}
		}
		return nil
	})
}
