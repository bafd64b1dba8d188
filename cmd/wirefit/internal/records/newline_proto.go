package records

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// A splitter finds the newline that ends a Protobuf message. Between two fields that byte is
// also the tag of a field 1 that has a length, so the splitter follows both meanings. It always
// advances the parse that has met the fewest oddities, and gives up if two are equally good.
type splitter struct {
	usual  oddities // those that earlier messages had, which cost nothing
	parses []parse
	header ConfluentHeader
}

// A parse is one way to read the window as far as pos.
type parse struct {
	pos, cost int
	end       int      // the newline of the first message, or -1 before that
	newline   int      // the latest one
	odd       oddities // of the first message
	tied      bool     // a parse with another end was as good, and has joined this one
	stop      error    // why it goes no further; io.EOF after the last newline

	// These are about the message at pos.
	started bool
	charged bool // the tag at pos is in the cost
	typ     protoreflect.MessageDescriptor
	last    protowire.Number
	seen    uint64 // singular fields, by number
}

// The costs of a parse, beside 1 for each oddity.
const (
	cutCost    = 4
	brokenCost = 8
	maxParses  = 64
)

func (s *splitter) read(r *FrameReader, f *Frame) *FrameError {
	w := &r.window
	p := s.search(r)
	switch {
	case p.end < 0 && p.pos == len(w.bytes()):
		f.take(w, 0, p.pos)
		return f.cutOff("the input ends without a newline after the message")
	case p.end < 0:
		return takeDamagedFields(w, f, p.pos, p.stop)
	case p.tied && r.headOnly && slices.ContainsFunc(s.parses, func(q parse) bool { return isEnd(q.stop) }):
		f.take(w, 0, len(w.bytes()))
		f.Message = f.Message[:p.end]
		return f.cutOff("what follows must show where the message ends")
	}
	if f.takeLine(w, p.end); p.tied {
		advice := "export the messages with a length before each"
		if r.Type == nil {
			advice = "give --proto, or " + advice
		}
		return f.damaged("the byte 0x0a at offset %d may be the newline or the tag of field 1, and both fit; %s, as kcat -f '%%R%%s' does",
			f.Offset+int64(p.end), advice)
	}
	s.usual |= p.odd
	return nil
}

func isEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// search returns the best parse of the first message in the window.
func (s *splitter) search(r *FrameReader) parse {
	s.parses = append(s.parses[:0], parse{end: -1, newline: -1})
	for {
		slices.SortFunc(s.parses, compareParses)
		best := &s.parses[0]
		if len(s.parses) > maxParses {
			if last := s.parses[maxParses]; last.cost == best.cost { // too many are as good
				best.end, best.tied = max(best.end, last.end), true
				return *best
			}
			s.parses = s.parses[:maxParses]
		}
		if best.end >= 0 || best.stop != nil {
			tied, open := s.rivals(best)
			if best.stop != nil || !open {
				best.tied = best.tied || tied
				return *best
			}
		}
		if !s.join() {
			s.step(r)
		}
	}
}

// compareParses puts the cheapest first, and among those the one that is furthest behind.
func compareParses(p, q parse) int {
	stopped := func(p parse) int {
		if p.stop != nil {
			return 1
		}
		return 0
	}
	return cmp.Or(p.cost-q.cost, stopped(p)-stopped(q), p.pos-q.pos, p.end-q.end)
}

// rivals reports whether a parse with another end is as good as best, and whether one may still
// win: best must first complete a message past the place where the rival stands.
func (s *splitter) rivals(best *parse) (tied, open bool) {
	for _, q := range s.parses[1:] {
		if q.end != best.end && q.cost < best.cost+brokenCost {
			tied = tied || q.cost == best.cost
			open = open || q.cost == best.cost || q.pos > best.newline || q.pos == best.newline && q.end < 0
		}
	}
	return tied, open
}

// join drops a parse that is at the start of the same message as the best, and reports whether there was one.
func (s *splitter) join() bool {
	best := &s.parses[0]
	for i := 1; i < len(s.parses) && !best.started; i++ {
		if q := s.parses[i]; q.pos == best.pos && !q.started && q.stop == nil {
			best.tied = best.tied || q.cost == best.cost && (q.end != best.end || q.tied)
			s.parses = slices.Delete(s.parses, i, i+1)
			return true
		}
	}
	return false
}

// step advances the best parse by a header, a tag or the rest of a field. A tag is paid for
// first, so that an unlikely length does not make the reader wait or fetch much.
func (s *splitter) step(r *FrameReader) {
	p, w := &s.parses[0], &r.window
	switch {
	case !w.need(p.pos+1) && !p.started:
		p.stop = io.EOF
	case len(w.bytes()) == p.pos:
		p.halt(r, io.ErrUnexpectedEOF)
	case !p.started:
		s.start(r, p)
	case p.charged:
		size, err := fieldSize(w, p.pos)
		if err != nil {
			p.halt(r, err)
			return
		}
		s.charge(p, judgeValue(p.typ, w.bytes()[p.pos:p.pos+size], 0))
		p.pos, p.charged = p.pos+size, false
	case w.bytes()[p.pos] == '\n':
		asTag := *p
		fit := asTag.judgeTag(1, protowire.BytesType)
		if !fit.broken {
			s.charge(&asTag, fit)
		}
		if p.last == 0 && p.typ == nil { // with a type, the fields that follow must rule it out
			s.charge(p, verdict{odd: oddEmpty})
		}
		if p.endMessage(); !fit.broken {
			s.parses = append(s.parses, asTag)
		}
	default:
		number, wire, n := protowire.ConsumeTag(w.bytes()[p.pos:])
		if err := protowire.ParseError(n); n >= 0 {
			s.charge(p, p.judgeTag(number, wire))
		} else if !isEnd(err) || !w.fill() {
			p.halt(r, err)
		}
	}
}

// start begins a message, after its header if it has one.
func (s *splitter) start(r *FrameReader, p *parse) {
	p.started, p.last, p.seen, p.typ = true, 0, 0, nil
	if r.Type != nil {
		p.typ = r.Type.Message
	}
	if !r.layers.confluent {
		return
	}
	if r.window.bytes()[p.pos] == '\n' {
		s.charge(p, verdict{odd: oddEmpty})
		p.endMessage()
		return
	}
	size, err := s.header.peek(&r.window, p.pos, Proto)
	if err != nil {
		p.halt(r, err)
		return
	}
	if p.pos += size; r.Type != nil {
		p.typ, _ = r.Type.At(s.header.Indexes) // without a type, the fields are judged by their look
	}
	s.charge(p, verdict{broken: s.header.score() < 0})
}

func (s *splitter) charge(p *parse, v verdict) {
	if p.cost += (v.odd &^ s.usual).count(); v.broken {
		p.cost += brokenCost
	}
	if p.end < 0 {
		p.odd |= v.odd
	}
}

func (p *parse) endMessage() {
	if p.end < 0 {
		p.end = p.pos
	}
	p.newline, p.pos, p.started = p.pos, p.pos+1, false
}

func (p *parse) halt(r *FrameReader, err error) {
	switch p.stop = err; {
	case !isEnd(err):
		p.cost += brokenCost
	case !r.headOnly:
		p.cost += cutCost
	}
}

// judgeTag moves p into a field.
func (p *parse) judgeTag(number protowire.Number, wire protowire.Type) verdict {
	d, v := judgeDeclaration(p.typ, number, wire)
	if number < p.last {
		v.odd |= oddOrder.of(number)
	}
	if d != nil && d.Cardinality() != protoreflect.Repeated && number < 64 {
		v.broken = v.broken || p.seen&(1<<number) != 0
		p.seen |= 1 << number
	}
	p.last, p.charged = number, true
	return v
}
