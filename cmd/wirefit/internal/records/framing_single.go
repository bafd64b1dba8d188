package records

// Single adds nothing to the messages. Protobuf does not mark where a message ends, so the
// whole input is one. MessagePack does, so the input is any number of values back to back.
const Single Framing = "single"

var singleSpec = framingSpec{
	name:   Single,
	help:   "one Protobuf message, or MessagePack values back to back",
	phrase: "without framing",
	unit:   "message",

	read: readSingle,
}

func readSingle(w *window, format Format, f *Frame) *FrameError {
	if format == Msgpack {
		return readValue(w, f)
	}
	if w.need(MaxMessageBytes + 1) {
		return f.tooLarge()
	}
	f.take(w, 0, len(w.bytes()))
	return nil
}
