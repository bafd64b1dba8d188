package typeserver

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/engine/typeinfo"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/protojson"
)

// The Configs are valid.
var (
	strictMsgpack, _    = msgpack.New(msgpack.Config{DisallowUnknownFields: true})
	lenientProtoJSON, _ = protojson.New(protojson.Config{DiscardUnknown: true})

	protoJSON = codec{
		func(v any) ([]byte, error) { return protojson.Marshal(v.(protobuf.Message)) },
		func(data []byte, v any) error { return lenientProtoJSON.Unmarshal(data, v.(protobuf.Message)) },
	}
)

// codecsFor returns the codec of a format for a root, and if that can refuse unknown keys, a
// decoder that does. The JSON of a message of protoc-gen-go is Protobuf's canonical one.
func codecsFor(root *node, f Format) (c codec, strict func(data []byte, v any) error) {
	switch {
	case f == JSON && root.Class == Generated && typeinfo.IsMessage(root.reflect):
		return protoJSON, func(data []byte, v any) error { return protojson.Unmarshal(data, v.(protobuf.Message)) }
	case f == Msgpack:
		return codecs[f], strictMsgpack.Unmarshal
	}
	return codecs[f], nil
}

// convert decodes a record and encodes it in another format. It then reads that back, to find
// what is lost.
func (s *server) convert(r *Request, response *Response) (err error) {
	root := s.nodes[r.Type]
	from, strict := codecsFor(root, r.From)
	to, _ := codecsFor(root, r.To)
	v := reflect.New(root.reflect)
	if strict == nil {
		err = from.unmarshal(r.Data, v.Interface())
	} else if refusal := strict(r.Data, v.Interface()); refusal != nil {
		v, response.Losses = reflect.New(root.reflect), []Loss{unknownKey(refusal)}
		err = from.unmarshal(r.Data, v.Interface())
	}
	if err != nil || r.From == r.To {
		response.Data, response.Losses = r.Data, nil
		return err
	}
	if r.From == Msgpack {
		response.Losses = append(response.Losses, s.roundedFloats(r.Data, v.Interface())...)
	}
	if response.Data, err = to.marshal(v.Interface()); err != nil {
		return err
	}
	back := reflect.New(root.reflect)
	switch err := recovered(func() error { return to.unmarshal(response.Data, back.Interface()) }); {
	case err != nil && r.To != JSON: // other programs may read JSON that is meant only for them
		return fmt.Errorf("the type cannot read what it writes: %w", err)
	case err != nil:
		response.Losses = append(response.Losses, Loss{Kind: Unreadable})
	case r.From == JSON && strict == nil:
		return response.setBack(r.Data, from, back)
	default:
		c := comparison{server: s, format: r.From}
		if root.Class == Generated {
			c.format = Proto
		}
		if !c.writesAlike(v.Interface(), back.Interface()) {
			c.compare(v.Elem(), back.Elem())
		}
		response.Losses = append(response.Losses, c.losses...)
	}
	if r.From == Proto {
		return response.setBack(r.Data, from, v)
	}
	return nil
}

func (r *Response) setBack(record []byte, c codec, v reflect.Value) error {
	back, err := c.marshal(v.Interface())
	if r.Differs = !bytes.Equal(back, record); r.Differs {
		r.Back = back
	}
	return err
}

// unknownKey finds the key in the error of a strict decoder, if that has a path.
func unknownKey(refusal error) Loss {
	loss := Loss{Kind: Unknown}
	if typeError, ok := errors.AsType[*msgpack.UnmarshalTypeError](refusal); ok {
		loss.Spelled = typeError.Path
	}
	return loss
}

// A comparison finds where a value that was read back differs from the one that a format gave.
type comparison struct {
	*server
	format Format
	path   []string
	losses []Loss
}

func (c *comparison) lose(kind LossKind) {
	c.losses = append(c.losses, Loss{Path: slices.Clone(c.path), Kind: kind})
}

func (c *comparison) within(step string, a, b reflect.Value) {
	c.path = append(c.path, step)
	c.compare(a, b)
	c.path = c.path[:len(c.path)-1]
}

func (c *comparison) compare(a, b reflect.Value) {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() { // in an interface, or behind a pointer or a key
		if (a.IsValid() || b.IsValid()) && !sameNumber(a, b) {
			c.lose(Changed)
		}
		return
	}
	switch n := c.node(a.Type()); {
	case n.Kind == reflect.Pointer || n.Kind == reflect.Interface:
		c.compare(a.Elem(), b.Elem())
	case (n.Kind == reflect.Slice || n.Kind == reflect.Map) && a.Len()+b.Len() == 0:
		if a.IsNil() != b.IsNil() {
			c.lose(Emptied)
		}
	case n.Class != Plain || n.Methods[c.format]:
		c.compareWhole(a, b)
	case n.Kind == reflect.Struct:
		a, b = addressable(a), addressable(b)
		for i, field := range n.Fields {
			if index := n.fields[i].Index(); field.Keys[c.format] != "" {
				c.within(cmp.Or(field.Keys[JSON], field.Keys[c.format]), fieldOf(a, index, false), fieldOf(b, index, false))
			}
		}
	case n.Kind == reflect.Map && a.Len() == b.Len():
		for key, value := range a.Seq2() {
			c.within(AnyKey, value, b.MapIndex(key))
		}
	case (n.Kind == reflect.Slice || n.Kind == reflect.Array) && a.Len() == b.Len():
		for i := range a.Len() {
			c.within(Element, a.Index(i), b.Index(i))
		}
	default:
		c.compareWhole(a, b)
	}
}

// compareWhole takes two values for the same if the format writes them alike. A decimal, say,
// may hold one number in several ways.
func (c *comparison) compareWhole(a, b reflect.Value) {
	x, y := addressable(a).Addr().Interface(), addressable(b).Addr().Interface()
	if !reflect.DeepEqual(x, y) && !c.writesAlike(x, y) {
		c.lose(Changed)
	}
}

func (c *comparison) writesAlike(x, y any) bool {
	was, errWas := codecs[c.format].marshal(x)
	is, errIs := codecs[c.format].marshal(y)
	return errWas == nil && errIs == nil && bytes.Equal(was, is)
}

// sameNumber reports whether two values of different types are one number.
func sameNumber(a, b reflect.Value) bool {
	x, y := exactly(a), exactly(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}

// exactly returns nil for all but a finite number.
func exactly(v reflect.Value) *big.Rat {
	switch {
	case v.CanInt():
		return new(big.Rat).SetInt64(v.Int())
	case v.CanUint():
		return new(big.Rat).SetUint64(v.Uint())
	case v.CanFloat():
		return new(big.Rat).SetFloat64(v.Float())
	}
	return nil
}
