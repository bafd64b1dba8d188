package protosource

import (
	"context"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// OpenUndecided is [Source.Open] for records that may name their own type. Where that would
// ask for a message, it takes the file's first and leaves the error in the schema's Undecided.
// A record does not name its file, so of several, one must import all the others.
func (from Source) OpenUndecided(ctx context.Context, message string) (*Schema, error) {
	if message != "" {
		return from.Open(ctx, message)
	}
	var undecided error
	s, err := from.open(ctx, func(files protofile.Files) (name protoreflect.FullName, err error) {
		main := mainFiles(files)
		if name, undecided = findMessage(files, from.name(), ""); undecided == nil || len(main) != 1 || main[0].Messages().Len() == 0 {
			return name, undecided
		}
		return main[0].Messages().Get(0).FullName(), nil
	})
	if err != nil {
		return nil, err
	}
	s.Undecided = undecided
	return s, nil
}
