package schema

// A Kind is a kind of Go type.
type Kind uint8

// The kinds. Those up to Record are messages in Protobuf, and those from Pointer on
// need a wrapper anywhere but directly in a field.
const (
	Open Kind = iota // any JSON value
	Number
	Time
	Duration
	Record // a struct

	Scalar
	Enumerated
	Bytes
	Raw // JSON text

	Pointer
	List
	Map
)

// kinds says how each kind is printed. A new field type starts with a constant above and a
// row here. The names that are missing depend on the rest of the [Type].
var kinds = [...]struct {
	inGo        string
	message     string // its message in Protobuf, or the word for it in the name of a wrapper
	wellKnown   bool   // that message is in the package google.protobuf
	description string // for the user
}{
	Open:       {inGo: "any", message: "Value", description: "open value"},
	Number:     {inGo: "json.Number", message: "Value", description: "open value"},
	Time:       {inGo: "time.Time", message: "Timestamp", wellKnown: true, description: "Timestamp"},
	Duration:   {inGo: "time.Duration", message: "Duration", wellKnown: true, description: "Duration"},
	Record:     {description: "message"},
	Enumerated: {description: "enum"},
	Bytes:      {inGo: "[]byte"},
	Raw:        {inGo: "json.RawMessage", message: "JSON", description: "JSON text"},
	Pointer:    {message: "Nullable", description: "nullable"},
	List:       {message: "List", description: "list of"},
	Map:        {message: "Map", description: "map of"},
}
