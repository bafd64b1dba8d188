package workload

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"
)

func (s source) click() model.Click {
	click := model.Click{
		EventID:    s.hex(16),
		UserID:     s.digits(3, 12),
		Time:       s.time(),
		Action:     s.pick("view", "click", "scroll", "add_to_cart", "share", "review"),
		URL:        s.url(),
		UserAgent:  s.pick(userAgents...),
		Comment:    s.pick(emoji...),
		DurationMs: int32(s.digits(1, 5)),
	}
	if s.chance(60) {
		click.Referrer = sql.NullString{String: s.url(), Valid: true}
	}
	if s.chance(30) {
		click.Campaign = sql.NullString{String: s.phrase(1, 3, "_"), Valid: true}
	}
	// The comment pads the event to a random size, and may exceed it by a few words.
	for size := s.between(200, 750); len(encode(click)) < size; {
		click.Comment += " " + s.phrase(1, 3, " ")
		if s.chance(30) {
			click.Comment += s.pick(emoji...)
		}
	}
	return click
}

// time returns a random time, usually in UTC, with a precision from seconds to
// nanoseconds.
func (s source) time() time.Time {
	precision := []time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}[s.IntN(4)]
	t := time.Unix(s.unix(), s.Int64N(1e9)).Truncate(precision)
	if s.chance(25) {
		return t.In(time.FixedZone("", s.between(-8, 9)*3600))
	}
	return t.UTC()
}

func (s source) log() model.Log {
	log := model.Log{Service: s.phrase(1, 2, "-"), Host: "node-" + s.hex(6) + ".example.net"}
	now := s.unix() * 1e6
	for bytesLeft := s.between(9_000, 10_500); bytesLeft > 0; {
		now += s.digits(2, 6)
		event := model.LogEvent{
			Timestamp: now,
			Level:     s.pick("debug", "info", "info", "info", "warn", "error"),
			Message:   s.logMessage(),
			Labels:    map[string]string{"trace_id": s.hex(32)},
			Latencies: listOf(s.between(0, 12), func() int64 { return s.digits(1, 7) }),
		}
		for range s.between(0, 6) {
			event.Labels[s.phrase(1, 2, "_")] = s.phrase(1, 3, "-")
		}
		log.Events = append(log.Events, event)
		bytesLeft -= len(encode(event))
	}
	return log
}

func (s source) logMessage() string {
	text := s.phrase(3, 12, " ")
	switch s.IntN(6) {
	case 0:
		return fmt.Sprintf(`"GET %s HTTP/1.1" 200 %d`, s.url(), s.digits(2, 6))
	case 1:
		frames := listOf(s.between(1, 4), func() string {
			return fmt.Sprintf("\n\tat %s(%s.java:%d)", s.phrase(2, 4, "."), s.pick(words...), s.digits(1, 3))
		})
		return text + strings.Join(frames, "")
	case 2:
		return fmt.Sprintf(`%s: open C:\%s.dat: access denied`, text, s.phrase(2, 4, `\`))
	case 3:
		return fmt.Sprintf(`%s: body={"%s":"%s"} err=<nil>`, text, s.pick(words...), s.hex(8))
	}
	return text
}

func (s source) splice() model.Splice {
	return model.Splice{
		ID:       s.uuid(),
		Topic:    s.phrase(2, 3, "."),
		Sequence: s.digits(1, 10),
		Header:   encode(object{{"trace_id", s.hex(32)}, {"attempt", s.between(1, 3)}, {"source", s.phrase(1, 2, "-")}}),
		Parts:    listOf(s.between(1, 6), s.part),
	}
}

func (s source) part() json.RawMessage {
	switch s.IntN(4) {
	case 0:
		return encode(s.user())
	case 1:
		return encode(s.profile())
	case 2:
		return encode(s.click())
	}
	return encode(s.order())
}

func (s source) statusEnums() model.StatusEnums {
	id := s.digits(3, 12)
	return model.StatusEnums{Jobs: listOf(s.between(20, 150), func() model.JobEnum {
		id += s.digits(1, 3)
		return model.JobEnum{ID: id, State: model.State(s.between(1, len(states)-1))}
	})}
}

// statusStrings is statusEnums with the states as strings, so that the two workloads hold
// the same jobs.
func (s source) statusStrings() model.StatusStrings {
	var batch model.StatusStrings
	for _, job := range s.statusEnums().Jobs {
		batch.Jobs = append(batch.Jobs, model.JobString{ID: job.ID, State: states[job.State]})
	}
	return batch
}
