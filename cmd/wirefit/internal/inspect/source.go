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
	return open(in, given, schema, "")
}

// open is Open for an input whose name may suggest a format.
func open(in io.Reader, given records.Reading, schema *protocheck.Type, named records.Format) *Source {
	s := &Source{frames: records.NewFrameReader(in, given)}
	s.frames.Type, s.frames.Named = schema, named
	// The parser that scored the chosen reading has learned what each field tends to hold.
	parsers := map[records.Scorer]*tree.Parser{}
	s.Guess = s.frames.Guess(func(r records.Reading) records.Scorer {
		parser := &tree.Parser{Schema: schema}
		scorer := tree.NewScorer(parser, r.Format)
		parsers[scorer] = parser
		return scorer
	}, false)
	s.parser = parsers[s.Scorer]
	return s
}

// Err returns the error that ended the reading of the input, if any has.
func (s *Source) Err() error { return s.frames.Err() }
