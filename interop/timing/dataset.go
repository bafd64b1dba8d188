//go:build interop

package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"
)

// types returns a fresh value for each workload that is timed.
var types = map[string]func() any{
	"order": func() any { return new(model.Order) },
	"users": func() any { return new(model.Users) },
}

// A dataset is the decoded messages of a workload.
type dataset struct {
	name   string
	values []any
}

func generate(seed uint64) ([]dataset, error) {
	var sets []dataset
	for _, w := range workload.All() {
		if types[w.Name] == nil {
			continue
		}
		values, err := formats["json"].decodeAll(w.Name, w.Messages(seed))
		if err != nil {
			return nil, err
		}
		sets = append(sets, dataset{w.Name, values})
	}
	return sets, nil
}

// writeSets writes a file WORKLOAD.FORMAT for each set and format.
func writeSets(dir string, sets []dataset) error {
	for _, s := range sets {
		for format, c := range formats {
			if err := c.writeAll(filepath.Join(dir, s.name+"."+format), s.values); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c codec) decodeAll(name string, messages [][]byte) ([]any, error) {
	values := make([]any, len(messages))
	for i, data := range messages {
		values[i] = types[name]()
		if err := c.unmarshal(data, values[i]); err != nil {
			return nil, fmt.Errorf("message %d: %w", i, err)
		}
	}
	return values, nil
}

// writeAll writes each value after its length, which takes four big-endian bytes.
func (c codec) writeAll(path string, values []any) error {
	var file []byte
	for _, v := range values {
		data, err := c.marshal(v)
		if err != nil {
			return err
		}
		file = append(binary.BigEndian.AppendUint32(file, uint32(len(data))), data...)
	}
	return os.WriteFile(path, file, 0o666)
}

func readMessages(path string) ([][]byte, error) {
	file, err := os.ReadFile(path)
	var messages [][]byte
	for len(file) > 0 {
		if len(file) < 4 || int(binary.BigEndian.Uint32(file)) > len(file)-4 {
			return nil, fmt.Errorf("%s ends within message %d", path, len(messages))
		}
		end := 4 + binary.BigEndian.Uint32(file)
		messages, file = append(messages, file[4:end:end]), file[end:]
	}
	return messages, err
}
