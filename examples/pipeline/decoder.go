package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/proto"
)

// A decoder reads the records of both formats into the same memory, for one goroutine.
type decoder struct {
	registry *sr.Client
	subject  string
	serde    sr.Serde
	arena    arena.Arena
}

// isProtobuf needs no record header: Confluent's framing starts with a zero byte, and no JSON does.
func isProtobuf(value []byte) bool { return len(value) > 0 && value[0] == 0 }

// decode returns an order that is valid until the next call. Copy what must last longer, as with
// strings.Clone.
func (d *decoder) decode(ctx context.Context, value []byte) (*Order, error) {
	d.arena.Reset()
	order := arena.New[Order](&d.arena)
	if !isProtobuf(value) {
		return order, json.UnmarshalIn(&d.arena, value, order)
	}
	err := d.serde.Decode(value, order)
	if errors.Is(err, sr.ErrNotRegistered) {
		if err = d.learnVersions(ctx); err == nil {
			err = d.serde.Decode(value, order)
		}
	}
	if errors.Is(err, sr.ErrNotRegistered) {
		id, _, _ := d.serde.DecodeID(value) // Decode has read it
		err = fmt.Errorf("its header, with the schema id %d, does not name the first message of a version of %s", id, d.subject)
	}
	return order, err
}

// learnVersions accepts the id of each version of the subject, older or newer than this program.
// One struct reads them all, since fields go by number.
func (d *decoder) learnVersions(ctx context.Context) error {
	versions, err := d.registry.Schemas(ctx, d.subject)
	if err != nil {
		return fmt.Errorf("listing the versions of %s: %w", d.subject, err)
	}
	unmarshal := sr.DecodeFn(func(data []byte, v any) error { return proto.UnmarshalIn(&d.arena, data, v) })
	for _, version := range versions {
		if version.Type == sr.TypeProtobuf {
			d.serde.Register(version.ID, &Order{}, firstMessage, unmarshal)
		}
	}
	return nil
}
