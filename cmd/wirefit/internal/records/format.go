package records

import (
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// A Format is the encoding of a message, named as on the command line.
type Format string

// The formats.
const (
	JSON    Format = "json"
	Proto   Format = "proto"
	Msgpack Format = "msgpack"
)

var formatFiles = map[Format]files.Filter{
	JSON:    {Name: "JSON", Extensions: []string{".json", ".ndjson", ".jsonl", ".ldjson", ".geojson"}},
	Proto:   {Name: "Protobuf", Extensions: []string{".bin", ".binpb", ".pb", ".protobuf"}},
	Msgpack: {Name: "MessagePack", Extensions: []string{".msgpack", ".mpk", ".mp", ".bin"}},
}

// Title returns the format's name for use in a sentence, such as "Protobuf".
func (f Format) Title() string { return formatFiles[f].Name }

func (f Format) hasExtensionOf(path string) bool {
	return slices.Contains(formatFiles[f].Extensions, files.Extension(path))
}

// FilesOf returns the filter that takes the files of the given formats from a folder.
func FilesOf(formats ...Format) files.Filter {
	var titles, extensions []string
	for _, f := range formats {
		titles = append(titles, f.Title())
		for _, extension := range formatFiles[f].Extensions {
			if !slices.Contains(extensions, extension) {
				extensions = append(extensions, extension)
			}
		}
	}
	return files.Filter{Name: strings.Join(titles, " or "), Extensions: extensions}
}

// TextFiles takes the files of hex or base64 from a folder.
var TextFiles = files.Filter{Name: "text", Extensions: []string{".txt", ".hex", ".b64", ".base64"}}

// Files is [FilesOf] for input in this framing, which may be empty.
func (f Framing) Files(formats ...Format) files.Filter {
	if f != "" && f.IsText() {
		return TextFiles
	}
	return FilesOf(formats...)
}

// FormatOf returns the format that the extensions of all the paths indicate. It returns ""
// if they differ, or if one belongs to no format or, like .bin, to several.
func FormatOf(paths ...string) (all Format) {
	for _, path := range paths {
		matches := slices.DeleteFunc([]Format{JSON, Proto, Msgpack}, func(f Format) bool { return !f.hasExtensionOf(path) })
		if len(matches) != 1 || all != "" && matches[0] != all {
			return ""
		}
		all = matches[0]
	}
	return all
}
