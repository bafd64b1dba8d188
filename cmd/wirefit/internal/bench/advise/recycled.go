package advise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// Recycled has the scores of the calls that use memory again. Each is nil unless all of its
// rows were scored.
type Recycled struct {
	Arena   *Total `json:"arena"`            // against the peers' default calls
	Against *Total `json:"arena_vs_recycle"` // against their own recycling
	Append  *Total `json:"append"`           // against their reuse of a buffer
	// Appended names the rows of Append.
	Appended []string `json:"append_rows,omitempty"`
	// Absent names the peers that only recycle, and were timed on no row.
	Absent []string `json:"absent_peers,omitempty"`
}

// A RecycledRow is one workload's part in [Recycled]. A match is nil if Wirefit's call was
// not measured, or did not keep the data intact.
type RecycledRow struct {
	Arena   *Match `json:"arena,omitempty"`
	Against *Match `json:"arena_vs_recycle,omitempty"`
	Append  *Match `json:"append,omitempty"`

	appended bool // Append was tried
}

// newRecycledRow returns nil for a row that has only default calls.
func newRecycledRow(ours result.Measurement, peers []result.Measurement) *RecycledRow {
	if len(ours.Modes) == 0 {
		return nil
	}
	row := &RecycledRow{appended: slices.ContainsFunc(ours.Modes, func(m result.Measurement) bool { return m.Mode == result.Reuse })}
	if m, _ := ours.In(result.Recycle); m.Eligible() {
		row.Arena, row.Against = newMatch(result.Decode, m, peers), newMatch(result.Decode, m, withMode(peers, result.Recycle))
	}
	if m, _ := ours.In(result.Reuse); m.Eligible() {
		row.Append = newMatch(result.Encode, m, withMode(peers, result.Reuse))
	}
	return row
}

// withMode adds the peers in a mode. Their default calls stay, since one that is faster is
// what a user of that peer would call.
func withMode(peers []result.Measurement, mode result.Mode) []result.Measurement {
	all := slices.Clone(peers)
	for _, peer := range peers {
		if m, ok := peer.In(mode); ok {
			all = append(all, m)
		}
	}
	return all
}

// newRecycled returns nil if every row has only default calls.
func newRecycled(rows []Row, format string, workloads []result.Workload) *Recycled {
	if !slices.ContainsFunc(rows, func(r Row) bool { return r.Recycled != nil }) {
		return nil
	}
	s := &Recycled{Absent: absentRecyclers(format, workloads)}
	if slices.ContainsFunc(rows, func(r Row) bool { return r.Recycled == nil }) {
		return s
	}
	appended := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !r.Recycled.appended })
	for _, r := range appended {
		s.Appended = append(s.Appended, r.Workload)
	}
	s.Arena = completeTotal(rows, func(r Row) *Match { return r.Recycled.Arena })
	s.Against = completeTotal(rows, func(r Row) *Match { return r.Recycled.Against })
	s.Append = completeTotal(appended, func(r Row) *Match { return r.Recycled.Append })
	return s
}

func completeTotal(rows []Row, match func(Row) *Match) *Total {
	if len(rows) == 0 || slices.ContainsFunc(rows, func(r Row) bool { return match(r) == nil }) {
		return nil
	}
	return total(rows, match)
}

func absentRecyclers(format string, workloads []result.Workload) (absent []string) {
	timed := map[string]bool{}
	for _, w := range workloads {
		for _, m := range withMode(w.Codecs, result.Recycle) {
			timed[m.Name] = true
		}
	}
	for _, c := range codecs.Suite(format) {
		if recycler := codecs.EntryOf(c).Recycler; recycler != nil && !timed[recycler.Name] {
			absent = append(absent, recycler.Name)
		}
	}
	return absent
}

// arenaGains sets each of Wirefit's codecs in an arena against its own default call, and
// against no other codec. It is empty if no arena was measured.
func (ad advisor) arenaGains() string {
	var gains []string
	for _, plain := range ad.bench.Codecs {
		m, _ := plain.In(result.Recycle)
		if !plain.Ours || !plain.Eligible() || !m.Eligible() || plain.Decode == nil || m.Decode == nil {
			continue
		}
		gain := "about as fast"
		if !m.Decode.CPU.Ties(plain.Decode.CPU) {
			gain = describeSpeed(plain.Decode.CPU.Median / m.Decode.CPU.Median)
		}
		gains = append(gains, plain.Name+" is "+gain)
	}
	if gains == nil {
		return ""
	}
	return fmt.Sprintf("Decoding in an arena, against the same codec's default call: %s. "+
		"Such values last only until the arena is reset, so no row that recycles memory was ranked.", strings.Join(gains, "; "))
}
