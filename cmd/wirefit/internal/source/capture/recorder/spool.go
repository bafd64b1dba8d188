//go:build go1.21

package recorder

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash/maphash"
	"os"
	"path/filepath"
	"reflect"
	"sync"
)

// Variable is the environment variable that holds a [Spool] as JSON. Without it nothing is recorded.
const Variable = "WIREFIT_CAPTURE"

// A Spool is a folder that all recording processes share. For each Go type and codec it has a file
// with lines of [Record], and a [Type] in a file of that name and TypeSuffix.
//
// A record is appended in one write as soon as its call returns, so that a process loses nothing,
// however it ends.
type Spool struct {
	Folder string
	// Messages and Bytes are the size of one type's sample. A process records all of a type's messages
	// up to that, and then an ever smaller share.
	Messages int
	Bytes    int64
}

// TypeSuffix ends the name of a file that holds a [Type].
const TypeSuffix = ".type"

// slack is how many samples a file of records may hold. At the falling rate, a process fills that
// after seeing a thousand times the sample.
const slack = 8

// A Record is one message.
type Record struct {
	Weight  float64         // the number of messages that it stands for
	Message json.RawMessage `json:",omitempty"` // absent if it is too large
}

var spool = func() (s Spool) {
	if json.Unmarshal([]byte(os.Getenv(Variable)), &s) != nil {
		return Spool{}
	}
	return s
}()

// A tally is what this process has seen of one type in one codec.
type tally struct {
	messages, bytes float64
	describe        sync.Once
	path            string
}

type tallyKey struct {
	typ   reflect.Type
	codec string
}

var (
	mu      sync.Mutex
	tallies = map[tallyKey]*tally{}
)

// A message is a value that is to be recorded.
type message struct {
	value  reflect.Value
	codec  string
	weight float64
}

// tally needs mu.
func (m *message) tally() *tally {
	key := tallyKey{m.value.Type(), m.codec}
	if tallies[key] == nil {
		tallies[key] = new(tally)
	}
	return tallies[key]
}

// draw returns nil for a value that is not to be recorded.
func draw(v any, codec string) *message {
	m := &message{value: indirect(reflect.ValueOf(v)), codec: codec}
	if !m.value.IsValid() {
		return nil
	}
	mu.Lock()
	t := m.tally()
	t.messages++
	m.weight = max(1, t.messages/float64(spool.Messages), t.bytes/float64(spool.Bytes))
	mu.Unlock()
	// A new hash has a random seed. math/rand would disturb a sequence that the program has seeded.
	if m.weight > 1 && float64(new(maphash.Hash).Sum64())*m.weight >= 1<<64 {
		return nil
	}
	return m
}

// save records the first JSON value in data, if there is one.
func (m *message) save(data []byte) {
	var first json.RawMessage
	isLarge := int64(len(data)) > spool.Bytes
	if isLarge {
		data = data[:spool.Bytes]
	}
	if json.NewDecoder(bytes.NewReader(data)).Decode(&first) != nil && !isLarge {
		return
	}
	m.write(first)
	if members := membersOf(m.value); len(members) > 0 {
		var object map[string]json.RawMessage
		_ = json.Unmarshal(first, &object) // which is otherwise left empty
		for key, value := range members {
			if object[key] != nil {
				(&message{value, m.codec, m.weight}).write(object[key])
			}
		}
	}
}

// write gives up in silence, since the program must go on as it would have.
func (m *message) write(data json.RawMessage) {
	mu.Lock()
	t := m.tally()
	t.bytes += m.weight * float64(len(data))
	mu.Unlock()
	t.describe.Do(func() {
		description, _ := json.Marshal(describe(m.value.Type(), m.codec)) // it has only strings and a bool
		sum := sha256.Sum256(description)
		t.path = filepath.Join(spool.Folder, hex.EncodeToString(sum[:12]))
		put(t.path+TypeSuffix, 0, description) // over the same bytes, if another process was first
	})
	line := bytes.NewBufferString("\n") // which ends what a killed process left
	encoder := json.NewEncoder(line)
	encoder.SetEscapeHTML(false)
	if info, err := os.Stat(t.path); (err != nil || info.Size() < slack*spool.Bytes) && encoder.Encode(Record{m.weight, data}) == nil {
		put(t.path, os.O_APPEND, line.Bytes())
	}
}

func put(path string, flag int, data []byte) {
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o600); err == nil {
		_, _ = file.Write(data)
		file.Close()
	}
}
