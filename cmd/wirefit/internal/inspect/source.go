package inspect

import (
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
)

// A Source is an input whose format and framing have been chosen.
type Source struct {
	records.Guess
	frames *records.FrameReader
	parser *tree.Parser
}

// Open reads the start of in, and guesses whatever given leaves empty. The schema may be nil.
func Open(in io.Reader, given records.Reading, schema *protocheck.Type) *Source {
	s := &Source{frames: records.NewFrameReader(in, given)}
	// The parser that scored the chosen reading has learned what each field tends to hold.
	parsers := map[records.Reading]*tree.Parser{}
	s.Guess = s.frames.Guess(func(r records.Reading) records.Scorer {
		parsers[r] = &tree.Parser{Schema: schema}
		return tree.NewScorer(parsers[r], r.Format)
	}, false)
	s.parser = parsers[s.Reading]
	return s
}

// Err returns the error that ended the reading of the input, if any has.
func (s *Source) Err() error { return s.frames.Err() }
