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
	data, err := ReadBytes(ctx, path, stdin)
	if err != nil {
		return "", err
	}
	return DecodeSource(path, data)
}

// ReadBytes is the first half of [ReadSource]. It leaves the bytes of a descriptor set intact.
func ReadBytes(ctx context.Context, path string, stdin io.Reader) ([]byte, error) {
	in, err := files.Open(ctx, path, stdin)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	const limit = 2*maxSourceBytes + 2 // what the longest text takes as UTF-16
	data, err := io.ReadAll(io.LimitReader(in, limit+1))
	if err == nil && len(data) > limit {
		err = fmt.Errorf("%s: a schema may have at most %d MiB", in.Name, maxSourceBytes>>20)
	}
	return data, err
}

// DecodeSource is the second half of [ReadSource].
func DecodeSource(path string, data []byte) (string, error) {
	text, err := files.ReadText(bytes.NewReader(data), maxSourceBytes)
	if err != nil {
		return "", fmt.Errorf("%s: %w", files.DisplayName(path), err)
	}
	return text, nil
}
