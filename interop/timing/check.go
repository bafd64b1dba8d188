//go:build interop

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// check verifies that lib decodes the files in dir to the values of sets, and that Go
// decodes lib's output to the same values. It returns the library's versions.
func check(ctx context.Context, lib library, dir string, sets []dataset) (versions string, err error) {
	err = withProcess(ctx, lib, dir, func(p *process) error {
		versions = p.versions
		for _, s := range sets {
			if _, err := p.request(s.name, "check", 0); err != nil {
				return err
			}
			base := filepath.Join(dir, s.name)
			if err := errors.Join(s.checkRead(base+".read"), s.checkWritten(base+".written", lib.format)); err != nil {
				return err
			}
		}
		return nil
	})
	return versions, err
}

func (s dataset) checkRead(path string) error {
	return s.compare("as it read it", path, func(data []byte) (fields []any, err error) {
		err = json.Unmarshal(data, &fields)
		return fields, err
	})
}

func (s dataset) checkWritten(path, format string) error {
	return s.compare("as it wrote it", path, func(data []byte) ([]any, error) {
		v := types[s.name]()
		err := formats[format].unmarshal(data, v)
		return fieldsOf(v), err
	})
}

// compare checks the fields of each message in a file. It removes the file, so that it
// cannot be mistaken for the next library's output.
func (s dataset) compare(how, path string, fields func([]byte) ([]any, error)) error {
	messages, err := readMessages(path)
	if err != nil {
		return err
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	if len(messages) != len(s.values) {
		return fmt.Errorf("%s, %s: %d messages, want %d", s.name, how, len(messages), len(s.values))
	}
	for i, data := range messages {
		got, err := fields(data)
		if err == nil {
			err = sameFields(got, fieldsOf(s.values[i]))
		}
		if err != nil {
			return fmt.Errorf("%s %d, %s: %w", s.name, i, how, err)
		}
	}
	return nil
}

func sameFields(got, want []any) error {
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Errorf("field %d is %#v, want %#v", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		return fmt.Errorf("%d fields, want %d", len(got), len(want))
	}
	return nil
}
