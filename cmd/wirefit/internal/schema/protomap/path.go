package protomap

import (
	"fmt"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
)

// maxMessages bounds the nesting of messages. An open value takes three for each
// level of JSON: itself, the wrapper of its map, and the map's entry.
const maxMessages = 3*records.MaxDepth + 3

// A pathTracker holds the path of the current value, and the first error. Callers
// may continue after an error, and need to check it only before costly work.
type pathTracker struct {
	losses   *loss.Counter
	steps    []step
	messages int
	err      error
}

// A step leads to an element, or, if index is negative, to a key.
type step struct {
	key   string
	index int
}

func (t *pathTracker) intoKey(key string) { t.steps = append(t.steps, step{key, -1}) }
func (t *pathTracker) intoIndex(i int)    { t.steps = append(t.steps, step{index: i}) }
func (t *pathTracker) back()              { t.steps = t.steps[:len(t.steps)-1] }

// enter reports whether to go into one more message. If so, leave must follow.
func (t *pathTracker) enter() bool {
	if t.err == nil && (t.messages >= maxMessages || len(t.steps) > records.MaxDepth) {
		t.err = fmt.Errorf("the message nests more than %d deep", records.MaxDepth)
	}
	if t.err != nil {
		return false
	}
	t.messages++
	return true
}

func (t *pathTracker) leave() { t.messages-- }

func (t *pathTracker) path() string {
	steps := make([]any, len(t.steps))
	for i, s := range t.steps {
		if steps[i] = s.index; s.index < 0 {
			steps[i] = loss.ClipKey(s.key)
		}
	}
	return jsonwalk.Spell(steps)
}

// lose reports a loss here. It returns false, for callers that report success.
func (t *pathTracker) lose(format string, args ...any) bool {
	return t.loseAs(loss.Value, format, args...)
}

func (t *pathTracker) loseAs(kind loss.Kind, format string, args ...any) bool {
	if t.err == nil {
		t.err = t.losses.AddAs(kind, t.path(), fmt.Sprintf(format, args...))
	}
	return false
}

// loseKey reports a loss at a key of the object here.
func (t *pathTracker) loseKey(key, format string, args ...any) {
	t.intoKey(key)
	t.lose(format, args...)
	t.back()
}

// fail reports damage, which is an error even where losses are counted.
func (t *pathTracker) fail(err error) {
	if t.err == nil {
		t.err = fmt.Errorf("%s: %w", t.path(), err)
	}
}
