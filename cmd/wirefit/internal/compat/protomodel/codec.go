package protomodel

import (
	"cmp"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/convert"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protomap"
)

// A codec runs one message.
type codec struct {
	*describer
	desc    protoreflect.MessageDescriptor
	message *model.Message
	fields  map[*model.Field]protoreflect.FieldDescriptor
}

func (c *codec) Write(f model.Format, r model.Record) ([]byte, error) {
	m := dynamicpb.NewMessage(c.desc)
	c.fill(m, r)
	wire, err := proto.MarshalOptions{Deterministic: true, AllowPartial: true}.Marshal(m)
	if err != nil || f == model.Proto {
		return wire, err
	}
	if err := c.startMapping(); err != nil {
		return nil, err
	}
	var decoded protomap.Builder
	if err := c.mapper.Decode(&decoded, wire); err != nil {
		return nil, err
	}
	v := c.keysOf(r, decoded.Value())
	if f == model.JSON {
		return v.AppendJSON(nil), nil
	}
	return convert.Pack(v)
}

// keysOf leaves out the zeros of the fields that r does not have.
func (c *codec) keysOf(r model.Record, v protomap.Value) protomap.Value {
	if v.Kind != protomap.Object || c.message.Form != "" || c.message.Builtin {
		return v
	}
	var kept protomap.Builder
	kept.Open(protomap.Object, 0)
	for key, value := range v.Members() {
		for f := range r {
			if f.Keys[model.JSON] == key.Text {
				kept.Key(key)
				value.Emit(&kept)
			}
		}
	}
	kept.Close(protomap.Object)
	return kept.Value()
}

// startMapping points the schema's mapper at this message. If each had its own, all that a
// message holds would be compiled again for it.
func (c *codec) startMapping() (err error) {
	if c.losses = (loss.Counter{}); c.mapper == nil {
		c.mapper, err = protomap.New(c.desc, protomap.Options{ProtoJSON: c.protoJSON, Types: c.types, Losses: &c.losses})
	} else {
		c.mapper, err = c.mapper.For(c.desc)
	}
	if err != nil {
		c.mapper = nil
	}
	return err
}

func (c *codec) Read(f model.Format, data []byte, need *model.Field) (r model.Reading) {
	if f != model.Proto {
		if data, r.Dropped, r.Err = c.toWire(f, data); r.Err != nil {
			return r
		}
	}
	m := dynamicpb.NewMessage(c.desc)
	err := protocheck.Unmarshal(proto.UnmarshalOptions{AllowPartial: true, Resolver: c.types}, data, m)
	if err == nil && need != nil && need.Required && !m.Has(c.fields[need]) {
		err = c.missing(need)
	}
	if err != nil {
		return model.Reading{Err: err}
	}
	if r.Record = c.record(m); len(m.GetUnknown()) > 0 {
		r.Dropped = "an unknown field"
	}
	return r
}

// missing returns protobuf-go's error for a message that lacks only one field.
func (c *codec) missing(need *model.Field) error {
	m := dynamicpb.NewMessage(c.desc)
	for f, fd := range c.fields {
		if f.Required && f != need {
			m.Set(fd, m.NewField(fd))
		}
	}
	return proto.CheckInitialized(m)
}

// toWire also returns the first loss that an empty object would not have had.
func (c *codec) toWire(f model.Format, data []byte) (wire []byte, dropped string, err error) {
	parse := protomap.ParseJSON
	if f == model.Msgpack {
		parse = convert.Unpack
	}
	v, err := parse(data)
	if err = cmp.Or(err, c.startMapping()); err != nil {
		return nil, "", err
	}
	usual := 0
	if _, err := c.mapper.Encode(nil, protomap.Value{Kind: protomap.Object}); err == nil && c.message.Form == "" {
		usual = len(c.losses.Counts())
	} else {
		c.losses = loss.Counter{}
	}
	if wire, err = c.mapper.Encode(nil, v); len(c.losses.Counts()) > usual {
		dropped = c.losses.Counts()[usual].Reason
	}
	return wire, dropped, err
}

func (c *codec) fill(m protoreflect.Message, r model.Record) {
	for f, v := range r {
		switch fd := c.fields[f]; v := v.(type) {
		case nil:
		case []any:
			list := m.Mutable(fd).List()
			for _, item := range v {
				list.Append(toValue(f.Type.Elem, fd, item))
			}
		case []model.Entry:
			entries := m.Mutable(fd).Map()
			for _, entry := range v {
				entries.Set(toValue(f.Type.Key, fd.MapKey(), entry.Key).MapKey(), toValue(f.Type.Elem, fd.MapValue(), entry.Value))
			}
		default:
			m.Set(fd, toValue(f.Type.Bare(), fd, v))
		}
	}
}

func toValue(t *model.Type, fd protoreflect.FieldDescriptor, v any) protoreflect.Value {
	switch v := v.(type) {
	case model.Record:
		m := dynamicpb.NewMessage(fd.Message())
		t.Message.Codec.(*codec).fill(m, v)
		return protoreflect.ValueOfMessage(m)
	case int64:
		if t.Enum != nil {
			return protoreflect.ValueOfEnum(protoreflect.EnumNumber(v))
		} else if t.Bits == 32 {
			return protoreflect.ValueOfInt32(int32(v))
		}
	case uint64:
		if t.Bits == 32 {
			return protoreflect.ValueOfUint32(uint32(v))
		}
	}
	return protoreflect.ValueOf(v)
}

func (c *codec) record(m protoreflect.Message) model.Record {
	r := model.Record{}
	for f, fd := range c.fields {
		switch v := m.Get(fd); {
		case fd.IsList():
			items := []any{}
			for _, item := range listOf(v.List()) {
				items = append(items, fromValue(f.Type.Elem, item))
			}
			r[f] = items
		case fd.IsMap():
			entries := []model.Entry{}
			for key, value := range v.Map().Range {
				entries = append(entries, model.Entry{Key: fromScalar(key.Value()), Value: fromValue(f.Type.Elem, value)})
			}
			slices.SortFunc(entries, func(a, b model.Entry) int { return cmp.Compare(fmt.Sprint(a.Key), fmt.Sprint(b.Key)) })
			r[f] = entries
		case m.Has(fd) || !fd.HasPresence():
			r[f] = fromValue(f.Type.Bare(), v)
		}
	}
	return r
}

func fromValue(t *model.Type, v protoreflect.Value) any {
	if t.Message != nil {
		return t.Message.Codec.(*codec).record(v.Message())
	}
	return fromScalar(v)
}

func fromScalar(v protoreflect.Value) any {
	switch v := v.Interface().(type) {
	case int32:
		return int64(v)
	case protoreflect.EnumNumber:
		return int64(v)
	case uint32:
		return uint64(v)
	default:
		return v
	}
}
