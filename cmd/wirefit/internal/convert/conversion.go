package convert

import (
	"cmp"
	"fmt"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protomap"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

// A conversion appends one record in the target format. Unless that is Protobuf, it may
// hand the start of a long one to a drain, and return only the rest.
type conversion func(dst, record []byte) ([]byte, error)

// A drain takes a piece of output, which is valid until it returns.
type drain = func(piece []byte)

// drained empties out if it is long enough. The drain may be nil.
func drained(out []byte, to drain) []byte {
	if len(out) < protomap.PieceBytes || to == nil {
		return out
	}
	to(out)
	return out[:0]
}

func newConversion(o Options, losses *loss.Counter, to drain) (conversion, error) {
	switch {
	case o.user != nil:
		return o.user.conversion(losses), nil
	case o.From == records.Proto && o.To == records.Proto:
		return checkedCopy(o.Schema), nil
	case o.From == o.To:
		return func(dst, record []byte) ([]byte, error) { return append(dst, record...), nil }, nil
	case o.From == records.JSON && o.To == records.Msgpack:
		return newPacker(losses).convert, nil
	case o.From == records.Msgpack && o.To == records.JSON:
		return newUnpacker(losses, to).convert, nil
	}
	m, err := protomap.New(o.Schema.Message, protomap.Options{ProtoJSON: o.ProtoJSON, Types: o.Schema.Types, Losses: losses})
	if err != nil {
		return nil, err
	}
	if name, key := m.Respelled(); name != "" && o.From == records.Proto && !o.ProtoJSON {
		o.Notice(fmt.Sprintf("Keys are the fields' JSON names, such as %s for %s; json_name in the schema gives others.", key, name))
	}
	switch {
	case o.From == records.JSON:
		return m.FromJSON, nil
	case o.From == records.Msgpack:
		return msgpackToProto(newUnpacker(losses, nil), m), nil
	case o.To == records.JSON:
		return protoToJSON(m, to), nil
	}
	return protoToMsgpack(m, newValuePacker(losses, to)), nil
}

func msgpackToProto(u *unpacker, m *protomap.Mapper) conversion {
	return func(dst, record []byte) ([]byte, error) {
		v, err := u.build(record)
		if err != nil {
			return dst, err
		}
		return m.Encode(dst, v)
	}
}

func protoToJSON(m *protomap.Mapper, to drain) conversion {
	var w protomap.JSONWriter
	return func(dst, record []byte) ([]byte, error) {
		w = protomap.JSONWriter{Out: dst, Drain: to}
		err := m.Decode(&w, record)
		return w.Out, err
	}
}

func protoToMsgpack(m *protomap.Mapper, p *valuePacker) conversion {
	return func(dst, record []byte) ([]byte, error) {
		p.reset(dst)
		err := m.Decode(p, record)
		return p.out, cmp.Or(err, p.err)
	}
}

// checkedCopy keeps a message that parses as it is, unknown fields included.
func checkedCopy(s *protosource.Schema) conversion {
	return func(dst, record []byte) ([]byte, error) {
		if err := s.Check(record); err != nil {
			return dst, fmt.Errorf("this is not a valid %s: %w", s.Message.FullName(), err)
		}
		return append(dst, record...), nil
	}
}
