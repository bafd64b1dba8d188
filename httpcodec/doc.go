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
// The client picks the format, so no format shows or accepts more than JSON does. A type
// is served and read as JSON only where a binary format would pass over its JSON or text
// methods, or reach a field that JSON hides. [Config.Observe] is told the field and the
// fix, and [Config.Trusted] lifts the rule for a type. Times, UUIDs, decimals, addresses,
// the Null types of database/sql and enums with text methods work in every format.
//
// Protobuf needs a struct with protobuf tags, or a generated message, and a target that
// holds no data yet. The JSON of a generated message is protojson.
//
// # Untrusted input
//
// By default a body may have 4 MiB, nest 1,000 deep, and take 64 MiB once decoded. Memory
// grows with the bytes that arrive, not with the Content-Length that they claim. Compressed
// bodies are refused. Error bodies are plain text, and repeat neither the request nor the
// words of a Go error. Timeouts are the job of the [net/http.Server].
package httpcodec
