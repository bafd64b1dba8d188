package capture

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/calls"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/capture/recorder"
)

// A recording is the files of records that a spool has for one type, in one mapping to JSON.
type recording struct {
	recorder.Type
	paths map[string]recorder.Type
}

func recordings(spool recorder.Spool) ([]*recording, error) {
	entries, err := os.ReadDir(spool.Folder)
	byType := map[string]*recording{}
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), recorder.TypeSuffix)
		if !ok {
			continue
		}
		var t recorder.Type
		data, err := os.ReadFile(filepath.Join(spool.Folder, entry.Name()))
		if err != nil {
			return nil, err
		} else if json.Unmarshal(data, &t) != nil { // its process was killed before the first record
			continue
		}
		key := fmt.Sprintf("%q %q %q %t", t.Text, t.Package, t.Fields, calls.FormatOf(t.Codec) == codecs.ProtoJSON)
		if byType[key] == nil {
			byType[key] = &recording{t, map[string]recorder.Type{}}
		}
		byType[key].paths[filepath.Join(spool.Folder, name)] = t
	}
	var list []*recording
	for _, key := range slices.Sorted(maps.Keys(byType)) {
		list = append(list, byType[key])
	}
	return list, err
}

// A sample is a random choice of a type's messages.
type sample struct {
	lines       []byte
	codec       string // of the most messages
	messages    int
	seen, bytes float64 // estimates for all calls
	leftOut     int     // too large, or not UTF-8
}

// sample ranks each message at random, below the chance with which it was recorded, and keeps the
// lowest ranks. That makes up for the falling rate: early and late messages are equally likely.
func (r *recording) sample(limits recorder.Spool) (s sample, err error) {
	type candidate struct {
		message []byte
		rank    float64
		order   int
	}
	var all []candidate
	byCodec := map[string]float64{}
	for _, path := range slices.Sorted(maps.Keys(r.paths)) {
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return s, err
		}
		codec := r.paths[path].Codec
		for line := range bytes.Lines(data) {
			var record recorder.Record
			if json.Unmarshal(line, &record) != nil {
				continue
			}
			messages := []json.RawMessage{record.Message}
			if r.paths[path].IsList && record.Message != nil {
				messages = nil
				_ = json.Unmarshal(record.Message, &messages) // what is no array has no elements
			}
			for _, message := range messages {
				switch {
				case message == nil || !utf8.Valid(message):
					s.leftOut++
				case string(message) != "null":
					s.seen, s.bytes = s.seen+record.Weight, s.bytes+record.Weight*float64(len(message))
					if byCodec[codec] += record.Weight; byCodec[codec] > byCodec[s.codec] {
						s.codec = codec
					}
					all = append(all, candidate{message, rand.Float64() / record.Weight, len(all)})
				}
			}
		}
	}
	slices.SortFunc(all, func(a, b candidate) int { return cmp.Compare(a.rank, b.rank) })
	for size := int64(0); s.messages < min(len(all), limits.Messages); s.messages++ {
		if size += int64(len(all[s.messages].message)) + 1; size > limits.Bytes && s.messages > 0 {
			break
		}
	}
	kept := all[:s.messages]
	slices.SortFunc(kept, func(a, b candidate) int { return cmp.Compare(a.order, b.order) })
	for _, c := range kept {
		s.lines = append(append(s.lines, c.message...), '\n')
	}
	return s, nil
}
