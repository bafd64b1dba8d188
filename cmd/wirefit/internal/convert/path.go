package convert

import (
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
)

// A pathTracker holds the path of the current value. It becomes text only for a loss.
type pathTracker struct {
	losses *loss.Counter
	steps  []step
	keyAt  func(at int) string
	err    error // the first loss that was not accepted
}

// A step is an index into an array or, for a map, what keyAt finds the key by.
type step struct {
	at    int
	isKey bool
}

// enter starts a container, and returns its place in steps.
func (t *pathTracker) enter(isMap bool) int {
	t.steps = append(t.steps, step{isKey: isMap})
	return len(t.steps) - 1
}

func (t *pathTracker) leave() { t.steps = t.steps[:len(t.steps)-1] }

// lose reports a loss here. The caller goes on as if it were accepted.
func (t *pathTracker) lose(reason string) { t.loseAs(loss.Value, reason) }

func (t *pathTracker) loseAs(kind loss.Kind, reason string) {
	if t.err != nil {
		return
	}
	steps := make([]any, len(t.steps))
	for i, s := range t.steps {
		if steps[i] = s.at; s.isKey {
			steps[i] = t.keyAt(s.at)
		}
	}
	t.err = t.losses.AddAs(kind, jsonwalk.Spell(steps), reason)
}
