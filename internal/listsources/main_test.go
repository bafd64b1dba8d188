package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"testing"
)

func TestListIsCurrent(t *testing.T) {
	root := os.DirFS("../..")
	want, err := generate(root)
	got, readErr := fs.ReadFile(root, output)
	if err = errors.Join(err, readErr); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date (%v); run go generate in the repository's root", output, err)
	}
}
