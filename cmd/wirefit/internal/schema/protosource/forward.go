package protosource

import (
	"context"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protosample"
)

// Load is [Schema.CheckGoCode] and [protosample.Load].
func (s *Schema) Load(ctx context.Context, paths []string, o records.Options) (*protosample.Set, error) {
	if err := s.CheckGoCode(); err != nil {
		return nil, err
	}
	return protosample.Load(ctx, s.Type, paths, o)
}

// Generate is [Schema.CheckGoCode] and [protosample.Generate].
func (s *Schema) Generate(n int, seed uint64) (*protosample.Set, error) {
	if err := s.CheckGoCode(); err != nil {
		return nil, err
	}
	return protosample.Generate(s.Type, n, seed)
}
