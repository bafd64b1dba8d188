// Package httpcodec lets one net/http handler serve old JSON clients and new
// binary ones. It reads a body by its Content-Type and writes one by the Accept
// header, as JSON, MessagePack or Protobuf:
//
//	func create(w http.ResponseWriter, r *http.Request) {
//		var order Order
//		if httpcodec.Read(w, r, &order) != nil {
//			return // answered with 400, 413 or 415
//		}
//		httpcodec.Write(w, r, http.StatusCreated, save(order))
//	}
//
// A function that takes the ResponseWriter and returns an error has already
// answered the request. Wrap a handler with side effects in [Handler], so that a
// client who can read none of the formats gets its 406 before they happen.
// [Client] is the other end, and [New] gives limits, codecs and a hook.
//
// # Negotiation
//
// The format with the highest q-value wins, as in RFC 9110. Among equals, one
// that is named beats one that a wildcard covers; then comes the format of the
// request's body, and then JSON. So a client that states no preference and sends
// no binary body gets JSON. The answer bears the name that the client used for
// its format; see [Format].
//
// # Types
//
// A value must suit each format on offer, the body of an error too: for Protobuf
// a struct needs protobuf tags, unless it is a generated message. The JSON of a
// generated message is that of encoding/json and not protojson; see [BodyCodec]
// for how to change that.
//
// The client chooses the format, and with it the rules. MessagePack and Protobuf
// call neither MarshalJSON nor UnmarshalJSON, and Protobuf no text methods either,
// so a method that hides a secret or checks a value does not guard them. Protobuf
// resets the target, where the other two keep what the body does not mention. So
// read into a zero value, and then check it and fill in the defaults.
//
// # Untrusted input
//
// A body may have 4 MiB by default. Memory grows with the bytes that arrive, not
// with the Content-Length that they claim. Compressed bodies are refused. Error
// bodies are plain text, and repeat neither the request nor the words of a Go
// error. Timeouts are the job of the [net/http.Server].
package httpcodec
