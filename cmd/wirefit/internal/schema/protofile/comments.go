package protofile

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/experimental/source"
	"github.com/bufbuild/protocompile/experimental/token"
	"google.golang.org/protobuf/types/descriptorpb"
)

// Marks are a stored format, so a comment must belong to the declaration that protoc gives it
// to. protocompile drops a block comment that precedes a declaration on its line, and gives one
// that follows a declaration to the next. This file replaces its choices.

// A point is a line and a column as a descriptor counts them.
type point [2]int32

// comments are those of one statement.
type comments struct {
	detached          []string
	leading, trailing *string
}

// A paragraph is one block comment, or line comments on consecutive lines.
type paragraph struct {
	text        string
	first, last int // lines
	block       bool
}

// attachComments gives each statement among the locations its comments.
func attachComments(locations []*descriptorpb.SourceCodeInfo_Location, tokens *token.Stream) {
	byStart := commentsByStatement(tokens)
	// A statement starts where its first part does. A group is a field, and then a message.
	statements := map[point]*descriptorpb.SourceCodeInfo_Location{}
	for _, at := range locations {
		at.LeadingDetachedComments, at.LeadingComments, at.TrailingComments = nil, nil, nil
		start := point(at.GetSpan())
		if other := statements[start]; byStart[start] != nil && len(at.GetPath()) > 0 && (other == nil || !endsBefore(at, other)) {
			statements[start] = at
		}
	}
	for start, at := range statements {
		c := byStart[start]
		at.LeadingDetachedComments, at.LeadingComments, at.TrailingComments = c.detached, c.leading, c.trailing
	}
}

// endsBefore compares two locations that start together. A span of one line has three numbers.
func endsBefore(a, b *descriptorpb.SourceCodeInfo_Location) bool {
	x, y := a.GetSpan(), b.GetSpan()
	if len(x) != len(y) {
		return len(x) < len(y)
	}
	return slices.Compare(x, y) < 0
}

func commentsByStatement(tokens *token.Stream) map[point]*comments {
	byStart := map[point]*comments{}
	of := func(first source.Span) *comments {
		at := first.StartLoc()
		start := point{int32(at.Line - 1), int32(at.Column - 1)}
		if byStart[start] == nil {
			byStart[start] = new(comments)
		}
		return byStart[start]
	}
	var (
		previous, statement source.Span // the last token, and the first of its statement
		between             []source.Span
		options             int // how many square brackets are open
	)
	flush := func(next source.Span) {
		c := divide(previous, between, next)
		if c.trailing != nil && previous.Text() != "}" {
			of(statement).trailing = c.trailing
		}
		if !next.IsZero() {
			of(next).detached, of(next).leading = c.detached, c.leading
		}
	}
	atBoundary := func() bool {
		return previous.IsZero() || options == 0 && slices.Contains([]string{";", "{", "}"}, previous.Text())
	}
	for t := range tokens.All() {
		span := t.LeafSpan()
		if t.Kind() == token.Comment {
			between = append(between, span)
		}
		if t.Kind().IsSkippable() || span.IsZero() {
			continue
		}
		if atBoundary() {
			if len(between) > 0 {
				flush(span)
			}
			statement = span
		}
		switch previous, between = span, nil; span.Text() {
		case "[":
			options++
		case "]":
			options--
		}
	}
	flush(source.Span{})
	return byStart
}

// divide shares the comments between two tokens: the trailing one is the previous token's, and
// the others are the next one's. A token is zero at an end of the file.
func divide(previous source.Span, between []source.Span, next source.Span) (c comments) {
	previousLine, nextLine := -2, math.MaxInt
	if !previous.IsZero() {
		previousLine = previous.LineByOffset(previous.End)
	}
	if !next.IsZero() {
		nextLine = next.LineByOffset(next.Start)
	}
	all := paragraphs(between, previousLine)
	if len(all) == 0 {
		return c
	}
	if len(all) == 1 && all[0].first == previousLine && all[0].last == nextLine {
		return comments{detached: []string{all[0].text}} // one that touches both tokens belongs to neither
	}
	if p := all[0]; p.first == previousLine || p.first == previousLine+1 && (len(all) > 1 || p.last < nextLine-1 || next.Text() == "}") {
		c.trailing, all = &p.text, all[1:]
	}
	if n := len(all) - 1; n >= 0 && all[n].last >= nextLine-1 {
		c.leading, all = &all[n].text, all[:n]
	}
	for _, p := range all {
		c.detached = append(c.detached, p.text)
	}
	return c
}

// paragraphs groups comments. One on the line of the previous token stands alone.
func paragraphs(comments []source.Span, previousLine int) (all []paragraph) {
	for _, comment := range comments {
		line := comment.LineByOffset(comment.Start)
		text, isLine := strings.CutPrefix(comment.Text(), "//")
		switch n := len(all) - 1; {
		case !isLine:
			all = append(all, paragraph{blockText(text), line, line + strings.Count(text, "\n"), true})
		case n >= 0 && !all[n].block && all[n].last == line-1 && all[n].first != previousLine:
			all[n].text, all[n].last = all[n].text+text+"\n", line
		default:
			all = append(all, paragraph{text + "\n", line, line, false})
		}
	}
	return all
}

var blockMargin = regexp.MustCompile(`\n[ \t]*\*?`)

func blockText(comment string) string {
	return blockMargin.ReplaceAllString(comment[len("/*"):len(comment)-len("*/")], "\n")
}
