package advise

import (
	"math"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A Score sets one of Wirefit's codecs against the fastest peer of each
// workload.
type Score struct {
	Format string `json:"format"`
	Codec  string `json:"codec"`
	// Decode and Encode are nil unless every row was scored: a row that goes
	// badly cannot improve the score by dropping out.
	Decode *Total `json:"decode"`
	Encode *Total `json:"encode"`
	Rows   []Row  `json:"rows"`
	// Recycled stands beside Decode and Encode, and never in their place.
	Recycled *Recycled `json:"recycled,omitempty"`
	// Extras are reported like Rows, and enter no score.
	Extras []Row `json:"extra_rows,omitempty"`
	// Absent names the strict peers that were timed on no row. A score without
	// them flatters Wirefit.
	Absent []string `json:"absent_peers,omitempty"`
	// Missing names the rows that could not run because their data is missing.
	Missing []string `json:"missing_rows,omitempty"`
	// Inexpressible names the rows that a codec for plain structs cannot have.
	Inexpressible []string `json:"generated_only_rows,omitempty"`
}

// A Total is the score for one operation.
type Total struct {
	Score    float64 `json:"score"` // the geometric mean of the rows' ratios
	Low      float64 `json:"low"`   // the interval of that mean, taken round by round
	High     float64 `json:"high"`
	Worst    float64 `json:"worst"`
	WorstRow string  `json:"worst_row"`
}

// A Row is one workload's part in a score. An extra one may lack an operation.
type Row struct {
	Workload string `json:"workload"`
	Unscored string `json:"unscored,omitempty"` // why Decode and Encode are nil
	Decode   *Match `json:"decode,omitempty"`
	Encode   *Match `json:"encode,omitempty"`

	Recycled *RecycledRow `json:"recycled,omitempty"`

	Limits *result.Limits `json:"-"`
}

// A Match is Wirefit against the fastest strict peer that kept the data intact.
type Match struct {
	Ratio float64 `json:"ratio"` // the peer's time over Wirefit's
	Peer  string  `json:"peer"`
	Tie   bool    `json:"tie"`
	// PassedOver names strict peers that were faster than Peer but changed the data.
	PassedOver []string `json:"passed_over,omitempty"`
	// Aliasing names those that were faster, but whose values point into the input.
	Aliasing []string `json:"passed_over_for_aliasing,omitempty"`
	// ProtobufGo is Wirefit against protobuf-go, if that kept the data intact.
	ProtobufGo *Match `json:"protobuf_go,omitempty"`

	Ours   result.Estimate `json:"-"`
	Theirs result.Estimate `json:"-"`
}

// Scores scores each of Wirefit's codecs for a format, on that format's workloads.
func Scores(format string, workloads []result.Workload) []Score {
	workloads = slices.DeleteFunc(slices.Clone(workloads), func(w result.Workload) bool { return w.Format != format })
	var scores []Score
	for _, c := range codecs.Suite(format) {
		if c.Ours {
			scores = append(scores, newScore(c, workloads))
		}
	}
	return scores
}

func newScore(codec codecs.Codec, workloads []result.Workload) Score {
	s := Score{Format: codec.Format, Codec: codec.Name, Absent: absentPeers(codec.Format, workloads)}
	complete := true
	for _, w := range workloads {
		if w.GeneratedOnly && !codec.Generated {
			s.Inexpressible = append(s.Inexpressible, w.Name)
			continue
		}
		row := newRow(codec, w)
		if w.Extra != "" {
			s.Extras = append(s.Extras, row)
			continue
		}
		complete = complete && row.Unscored == ""
		s.Rows = append(s.Rows, row)
	}
	if len(s.Rows) == 0 && len(s.Extras) > 0 {
		s.Absent = nil
	}
	if complete && len(s.Rows) > 0 {
		s.Decode = total(s.Rows, func(r Row) *Match { return r.Decode })
		s.Encode = total(s.Rows, func(r Row) *Match { return r.Encode })
	}
	s.Recycled = newRecycled(s.Rows, codec.Format, workloads)
	return s
}

func absentPeers(format string, workloads []result.Workload) []string {
	timed := map[string]bool{}
	for _, w := range workloads {
		for _, m := range w.Codecs {
			timed[m.Name] = timed[m.Name] || m.Status.Timed() && w.Extra == ""
		}
	}
	var absent []string
	for _, c := range codecs.Suite(format) {
		if c.Strict && !c.Ours && !timed[c.Name] {
			absent = append(absent, c.Name)
		}
	}
	return absent
}

func newRow(codec codecs.Codec, w result.Workload) Row {
	var ours *result.Measurement
	var peers []result.Measurement
	for _, m := range w.Codecs {
		if w.Mode == result.Parallel {
			m.Decode, m.Encode = byWall(m.Decode), byWall(m.Encode)
		}
		switch {
		case m.Name == codec.Name:
			ours = &m
		case m.Format == codec.Format && m.Strict && !m.Ours:
			peers = append(peers, m)
		}
	}
	row := Row{Workload: w.Name, Limits: w.Limits}
	switch {
	case ours == nil:
		row.Unscored = "Wirefit's codec was not selected"
	case !ours.Eligible():
		row.Unscored = ours.Name + ": " + string(ours.Status)
	case !slices.ContainsFunc(peers, result.Measurement.Eligible):
		row.Unscored = "no strict peer ran and kept the data intact"
	default:
		row.Decode, row.Encode = newMatch(result.Decode, *ours, peers), newMatch(result.Encode, *ours, peers)
		row.Recycled = newRecycledRow(*ours, peers)
	}
	return row
}

// byWall returns figures that rank by wall time, which includes waiting for another core.
func byWall(f *result.Figures) *result.Figures {
	if f == nil {
		return nil
	}
	return &result.Figures{CPU: f.Wall}
}

// newMatch returns nil for an operation that the row does not time.
func newMatch(op result.Operation, ours result.Measurement, peers []result.Measurement) *Match {
	peers = op.Sorted(peers)
	best := slices.IndexFunc(peers, result.Measurement.Eligible)
	if best < 0 {
		return nil
	}
	m := against(op, ours, peers[best])
	for _, faster := range peers[:best] {
		if faster.Status == result.OK {
			m.Aliasing = append(m.Aliasing, faster.Label())
		} else {
			m.PassedOver = append(m.PassedOver, faster.Label())
		}
	}
	for _, peer := range peers {
		if peer.Label() == codecs.ProtobufGo && peer.Eligible() {
			m.ProtobufGo = against(op, ours, peer)
		}
	}
	return m
}

func against(op result.Operation, ours, peer result.Measurement) *Match {
	m := &Match{Peer: peer.Label(), Ours: op.CPU(ours), Theirs: op.CPU(peer)}
	m.Ratio, m.Tie = m.Theirs.Median/m.Ours.Median, m.Ours.Ties(m.Theirs)
	return m
}

func total(rows []Row, match func(Row) *Match) *Total {
	t := &Total{Score: 1, Worst: math.Inf(1)}
	weight := 1 / float64(len(rows))
	rounds := slices.Repeat([]float64{1}, len(match(rows[0]).Ours.Rounds))
	for _, row := range rows {
		m := match(row)
		t.Score *= math.Pow(m.Ratio, weight)
		for i := range rounds {
			rounds[i] *= math.Pow(m.Theirs.Rounds[i]/m.Ours.Rounds[i], weight)
		}
		if m.Ratio < t.Worst {
			t.Worst, t.WorstRow = m.Ratio, row.Workload
		}
	}
	interval := result.NewEstimate(rounds)
	t.Low, t.High = min(interval.Low, t.Score), max(interval.High, t.Score)
	return t
}
