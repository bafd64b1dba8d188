// Package httpcodec lets one net/http handler serve old JSON clients and new binary ones.
// It reads a body by its Content-Type and writes one by the Accept header, as JSON,
// MessagePack or Protobuf:
//
//	func create(w http.ResponseWriter, r *http.Request) {
//		var order Order
//		if httpcodec.Read(w, r, &order) != nil {
//			return // answered with 400, 413 or 415
//		}
//		httpcodec.Write(w, r, http.StatusCreated, save(order))
//	}
//
// A function that takes the ResponseWriter and returns an error has already answered the
// request. Wrap a handler with side effects in [Handler], so that a client that can read
// none of the formats gets its 406 before they happen. [Client] is the other end, and [New]
// sets limits, codecs and a hook.
//
// # Media types
//
// [Format] lists the names of each format. Case does not matter, and unknown parameters are
// ignored. Every body is sent with X-Content-Type-Options: nosniff.
//
//   - A body with no Content-Type is JSON. A browser can post such a body from another site,
//     so a service that trusts cookies still needs [net/http.CrossOriginProtection].
//   - Forms and text/plain are rejected, so curl -d needs the header.
//   - JSON must be UTF-8. Under another charset it is read only if it is all ASCII.
//   - application/protobuf+json is JSON if the value is one generated message; see Generated
//     messages. It is sent with charset=utf-8.
//   - That and Protobuf are rejected with delimited=true, another encoding than their own, or a
//     version other than 1, as RFC 9996 defines those parameters.
//
// # Negotiation
//
// Each format takes its q-value from the most specific Accept entry that covers it, as in
// RFC 9110, and the highest wins. A tie goes to a named format over a wildcard, then to the
// format of the request's body, then to JSON, and then by the order of [Config.Formats]. The
// Content-Type of a GET or HEAD is ignored, since caches key those responses by Accept alone.
// The response uses the client's name for the format.
//
//	Accept                                        Request body           Response
//	none, */*, or a browser's                     none or JSON           application/json
//	none or */*                                   application/x-msgpack  application/x-msgpack
//	application/x-protobuf, */*                   any                    application/x-protobuf
//	application/protobuf, application/json        none                   application/json
//	application/protobuf, application/json;q=0.5  any                    application/protobuf
//	application/json;q=0, */*                     none                   application/protobuf
//	application/vnd.shop+json                     any                    JSON under that name
//	text/html                                     any                    406
//
// The names of a format count as one: q=0 for any of them refuses the format, unless another
// of them is asked for. JSON is labelled application/problem+json only if the handler set
// that, since clients list it for errors. Malformed entries are skipped, and a header with
// no other entry counts as absent.
//
// [Write] adds Accept to Vary once, and keeps what is there. The statuses 204, 205 and 304
// never become 406. An ETag should include the format that [Negotiate] returns.
//
// # Types
//
// The client picks the format, so no format may show or accept more than JSON does. A binary
// format is not safe for a value that has:
//
//   - JSON or text methods that the format would bypass, such as a MarshalJSON that masks a
//     token or an UnmarshalJSON that checks a range;
//   - a field that JSON hides or shadows and the format does not, as with json:"-" protobuf:"2";
//   - binary methods that write what JSON does not, such as the password of a url.URL;
//   - a field of type error, whose text MessagePack would write;
//   - a conversion in the JSON codec alone, except for times and the sql.Null types.
//
// Such a value is served and read without that format, and 406 or 415 comes only if the client
// leaves no other choice. This is decided once for each type, and for the content of an
// interface when it is met. [Config.Observe] gets an [*UnsupportedTypeError] with the field and
// the fix.
//
// These keep their binary formats:
//
//   - Times, the sql.Null types, json.RawMessage and json.Number.
//   - UUIDs, decimals, addresses and enums that have both MarshalText and UnmarshalText, and
//     enums with MarshalText alone. An integer whose text does not show its number, such as a
//     scrambled id, is not an enum.
//   - A type with a conversion in that codec, or with that format's own methods: MarshalMsgpack
//     and UnmarshalMsgpack, or gogo's Marshal and Unmarshal.
//   - A type in [Config.Trusted], such as gorm.DeletedAt.
//
// Each UUID, decimal, address or enum must survive a round trip through its own JSON, which a
// masked one does not. One that fails is sent as JSON. In a request it gets 400, as an enum
// number without a name does, or 415 if only its JSON could show whether it is valid.
//
// Protobuf also needs a struct with protobuf tags or a generated message. A slice or map of
// those is sent in a wrapper message. If your types have no tags, leave Protobuf out of
// [Config.Formats].
//
// # Reading binary bodies
//
//   - A body gets 400 for anything that JSON could not express: NaN, infinity, text that is not
//     UTF-8, a year past 9999, an invalid RawMessage or Number, and in an any, an extension or a
//     key that is not text.
//   - MessagePack's nil acts as JSON's null. It clears a pointer, slice, map or interface, and
//     leaves a number, string or struct alone.
//   - JSON and MessagePack keep what the body does not mention, such as defaults. Protobuf cannot
//     tell zero from absent, so it gets 415 if a numbered field of the target already holds data.
//     A Protobuf codec with Merge merges instead.
//   - Unknown Protobuf fields are neither kept nor written. The bytes in an Any are left as they
//     are, but an Any that is read must be a valid message of a registered type.
//
// # Generated messages
//
// The JSON of a generated message is that of [github.com/wirefit/wirefit/protojson] in both
// directions, also within other types, and with the same limits and arena as the rest of the body.
// It accepts user_id as well as userId, and skips unknown keys unless the JSON codec has
// DisallowUnknownFields. An unknown name of an enum value gets 400. MessagePack is not offered for
// a message that is opaque or has a oneof.
//
// A message keeps the JSON of its Go struct if it, or a message within it, has JSON methods or a
// json:"-" tag, which protojson would bypass. So do gogo's messages, and the fields of a message
// that a struct embeds.
//
// A client may call protojson application/protobuf+json. That gets 415 or 406 for a value that is
// anything else, such as a slice of messages, and if Config.JSON is a BodyCodec of your own.
//
// # Arenas
//
// [Read] returns values that you may keep. A route whose handler keeps nothing of the body can
// use [ArenaHandler] instead, which decodes each request in a pooled arena. The choice is made
// for each handler and not in the Config, since it depends on what that handler does.
//
// # Failures
//
//	400  The body is malformed, truncated or too deep, or does not fit the type.
//	406  Accept allows no format that is safe for the value. Sets Vary.
//	408  The server's read deadline passed.
//	413  The body exceeds MaxSize, its codec's MaxSize or an outer http.MaxBytesReader,
//	     or would exceed MaxMemory.
//	415  The Content-Type or charset is unsupported, or the format is not safe for the
//	     target. Sets Accept, and Accept-Post or Accept-Patch.
//	415  The body has a Content-Encoding. Sets Accept-Encoding: identity.
//	500  The value cannot be encoded, the format cannot hold the target's type, or no
//	     format in the Config is safe for it.
//
// The client gets a fixed sentence of plain text, with at most a limit or an offset. The returned
// [*Error] wraps the cause for your log. A failure removes the ETag, Last-Modified, Expires,
// Location and Content-Disposition that the handler set, and changes its Cache-Control to no-store.
//
// To accept gzip, decompress the body in a middleware and delete its Content-Encoding.
//
// # Clients
//
// [Client.Do] sends its format, and asks for that format or else JSON.
//
//   - It asks for JSON alone if its format is not safe for the result or cannot hold it, or if
//     Protobuf would be read into a result that already holds data.
//   - It reads text/plain; charset=utf-8 as JSON, since net/http gives that label to the output
//     of a handler that sets no type.
//   - It does not remember a 415, so each call to a server without the format costs two requests.
//   - A server that ignores Content-Type answers a binary body with 400, which is not retried.
//     So upgrade servers before their clients.
//
// # Untrusted input
//
// By default a body may have 4 MiB, nest 1,000 deep, and take 64 MiB once decoded. Memory grows
// with the bytes that arrive, not with the declared Content-Length. Timeouts are the job of the
// [net/http.Server].
//
// docs/limits.md in the repository has each limit, and what hostile input can cost.
package httpcodec
