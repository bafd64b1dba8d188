package protosource

import (
	"context"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// OpenUndecided is [Source.Open] for records that may name their own type. Where that would
// ask for a message, it takes the file's first and leaves the error in the schema's Undecided.
func (from Source) OpenUndecided(ctx context.Context, message string) (*Schema, error) {
	if message != "" {
		return from.Open(ctx, message)
	}
	var undecided error
	s, err := from.open(ctx, func(files protofile.Files) (name protoreflect.FullName, err error) {
		if name, undecided = findMessage(files, from.name(), ""); undecided == nil || files[0].Messages().Len() == 0 {
			return name, undecided
		}
		return files[0].Messages().Get(0).FullName(), nil
	})
	if err != nil {
		return nil, err
	}
	s.Undecided = undecided
	return s, nil
}
