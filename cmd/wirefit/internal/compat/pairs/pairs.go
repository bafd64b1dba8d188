// Package pairs is a table of changes to a .proto file, and of what each breaks. The
// tests of compat run it, and interop/buf checks it against buf breaking.
package pairs

import (
	"os"
	"path/filepath"
	"strings"
)

// A Pair is two versions of a file.
type Pair struct {
	Name string
	// Old and New are the declarations, or else the fields of a message M. They are
	// proto3 unless they start with "proto2 " or "edition ".
	Old, New string
	// Breaks lists the formats that break: each with > if only the new reader does,
	// with < if only the old one does, and else alone.
	Breaks string
	// Wire is why buf's WIRE rules differ from the verdict on proto, and WireJSON why
	// its WIRE_JSON rules differ from that on proto and json together.
	Wire, WireJSON string
}

// Write puts the two versions into the folders old and new of dir, as a.proto.
func (p Pair) Write(dir string) (before, after string, err error) {
	before, after = filepath.Join(dir, "old"), filepath.Join(dir, "new")
	for folder, text := range map[string]string{before: p.Old, after: p.New} {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return "", "", err
		}
		if err := os.WriteFile(filepath.Join(folder, "a.proto"), []byte(Expand(text)), 0o666); err != nil {
			return "", "", err
		}
	}
	return before, after, nil
}

// Expand returns the file for one side of a Pair.
func Expand(text string) string {
	head := "syntax = \"proto3\";\n"
	if rest, ok := strings.CutPrefix(text, "proto2 "); ok {
		head, text = "syntax = \"proto2\";\n", rest
	} else if rest, ok := strings.CutPrefix(text, "edition "); ok {
		head, text = "edition = \"2023\";\n", rest
	}
	if !strings.Contains(text, "package ") {
		head += "package p;\n"
	}
	for name, file := range map[string]string{"Timestamp": "timestamp", "Duration": "duration", "protobuf.Int": "wrappers", "protobuf.Empty": "empty", "protobuf.Any": "any"} {
		if strings.Contains(text, name) {
			head += "import \"google/protobuf/" + file + ".proto\";\n"
		}
	}
	if !strings.Contains(text, "message ") {
		text = "message M {\n" + text + "\n}"
	}
	return head + text + "\n"
}
