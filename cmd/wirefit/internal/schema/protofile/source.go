package protofile

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

const maxSourceBytes = 64 << 20

// ReadSource returns the text of a user's .proto file, in any encoding and compression
// that samples may have. The path "-" reads stdin.
func ReadSource(ctx context.Context, path string, stdin io.Reader) (string, error) {
	in, err := files.Open(ctx, path, stdin)
	if err != nil {
		return "", err
	}
	defer in.Close()
	data, err := io.ReadAll(io.LimitReader(in, 2*maxSourceBytes+2)) // past the limit even as UTF-16
	if err != nil {
		return "", err
	}
	text, err := files.ReadText(bytes.NewReader(data), maxSourceBytes)
	if err != nil {
		return "", fmt.Errorf("%s: %w", in.Name, err)
	}
	return text, nil
}
