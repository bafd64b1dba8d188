// Package captured describes the folder that wirefit capture writes: a file of JSON
// messages for each Go type, and an index that says which type that is.
package captured

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// IndexName is that of the index. It is JSON, but must not be taken for a sample.
const IndexName = "index.wirefit"

// An Index lists the files of a capture.
type Index struct {
	Dir   string `json:"dir"`   // where the capture ran, and from where its types are found
	Files []File `json:"files"` // those with a Type first, and then by Bytes
}

// A File holds a sample of one type's messages, one on each line.
type File struct {
	Name   string `json:"name"`
	GoType string `json:"go_type"` // for people, as in shop.Order
	// Codec is that of most of the calls, by bench's name if it has one. Protobuf's own JSON never
	// shares a file with other JSON.
	Codec string `json:"codec"`
	// Type is the argument for --type, or empty if that cannot name the type.
	Type     string `json:"type,omitempty"`
	Messages int    `json:"messages"` // in the file
	// Seen and Bytes are those of all the type's messages. Past the sample they are estimates.
	Seen  int64 `json:"seen"`
	Bytes int64 `json:"bytes"`
}

// Read returns the index of a folder. The error is [fs.ErrNotExist] if it has none.
func Read(dir string) (*Index, error) {
	path := filepath.Join(dir, IndexName)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	index := new(Index)
	if err := json.Unmarshal(data, index); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", text.FileName(path), err)
	}
	for _, f := range index.Files {
		if !filepath.IsLocal(f.Name) || filepath.Base(f.Name) != f.Name {
			return nil, fmt.Errorf("%s is damaged: %q is not a file in its folder", text.FileName(path), f.Name)
		}
	}
	return index, nil
}

// Find returns the entry of a file and the index that has it, or nil if there is none.
func Find(file string) (*Index, *File) {
	index, err := Read(filepath.Dir(file))
	if err != nil {
		return nil, nil
	}
	i := slices.IndexFunc(index.Files, func(f File) bool { return f.Name == filepath.Base(file) })
	if i < 0 {
		return nil, nil
	}
	return index, &index.Files[i]
}

// Write saves the index in a folder, for its owner alone.
func (x *Index) Write(dir string) error {
	data, err := json.MarshalIndent(x, "", "  ")
	if err != nil {
		return err
	}
	return files.Write(filepath.Join(dir, IndexName), append(data, '\n'), 0o600)
}
