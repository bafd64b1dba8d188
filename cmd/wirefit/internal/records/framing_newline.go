package records

// Newline puts a line feed after each message, as kcat and Kafka's console consumer do. A
// message may hold that byte too, so its end is found by reading its value or its fields.
const Newline Framing = "newline"

var newlineSpec = framingSpec{
	name:   Newline,
	help:   "a newline after each, as kcat writes them",
	phrase: "with a newline after each message",
	unit:   "message",

	read:   readNewline,
	footer: "\n",

	cost:  2,
	score: scoreNewline,
	rare:  true,
}

func readNewline(r *FrameReader, f *Frame) *FrameError {
	w := &r.window
	if w.bytes()[0] == '\n' && (r.reading.Format == Msgpack || r.layers.confluent) {
		f.takeLine(w, 0)
		return f.unreadable("the record is empty, as a tombstone is, and so has no message")
	}
	start, err := r.skipConfluentHeader(f)
	if err != nil {
		return err
	}
	if r.reading.Format == Proto {
		return r.splitter.read(r, f)
	}
	end, err := scanValue(w, f, start)
	switch {
	case err != nil && err.Limit:
		return err
	case err != nil || !w.need(end+1): // the last value is whole without its newline
		f.take(w, 0, end)
		if err == nil && (r.headOnly || w.failure() != nil) {
			return f.cutOff("the input ends before the newline")
		}
		return err
	case w.bytes()[end] != '\n':
		next := w.bytes()[end]
		f.take(w, 0, end)
		return f.damaged("0x%02x follows the value, where a newline should", next)
	}
	f.takeLine(w, end)
	return nil
}

// takeLine consumes a message of the given size, and the newline after it.
func (f *Frame) takeLine(w *window, size int) {
	f.take(w, 0, size+1)
	f.Message, f.Overhead, f.Framed = f.Raw[:size], 1, true
}

func scoreNewline(f *Frame) float64 {
	switch {
	case !f.Framed:
		return 0
	case len(f.Raw) == 1:
		return -3
	}
	return 4
}
