package stress_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
)

// An action is what user code does when a codec calls it. The value names it.
var actions = []string{"rest", "grow", "re-enter", "collect", "panic out", "panic in", "fail out", "fail in", "exit in"}

var (
	errAction = errors.New("the action was to fail")

	// current is the codec that user code re-enters.
	current atomic.Pointer[codec]
)

// perform does an action, if it is for this direction.
func perform(action, direction string) error {
	switch strings.TrimSuffix(action, " "+direction) {
	case "grow":
		growStack(200)
	case "re-enter": // with a type that the codec has to compile
		return roundTrips(*current.Load(), filled(freshType(), direction), direction == "in")
	case "collect":
		runtime.GC()
	case "panic":
		panic(errAction)
	case "fail":
		return errAction
	case "exit":
		runtime.Goexit()
	}
	return nil
}

// growStack makes the runtime move the stack, with the codec's frames on it.
//
//go:noinline
func growStack(depth int) byte {
	var frame [512]byte
	if depth > 0 {
		frame[depth] = growStack(depth - 1)
	}
	return frame[depth/2]
}

// These hold an action, each for another way in which a codec calls user code.
type (
	byConversion struct{ action string }
	byText       string
	byMethod     string
)

var actionAsText = json.Convert(
	func(v byConversion) (string, error) { return v.action, perform(v.action, "out") },
	func(action string) (byConversion, error) { return byConversion{action}, perform(action, "in") },
)

func (v byText) MarshalText() ([]byte, error) { return []byte(v), perform(string(v), "out") }

// UnmarshalText reads its argument again after the action, which must have left it alone.
func (v *byText) UnmarshalText(text []byte) error {
	err := perform(string(text), "in")
	*v = byText(text)
	return err
}

func (v byMethod) MarshalJSON() ([]byte, error)        { return json.Marshal(byText(v)) }
func (v *byMethod) UnmarshalJSON(data []byte) error    { return json.Unmarshal(data, (*byText)(v)) }
func (v byMethod) MarshalMsgpack() ([]byte, error)     { return msgpack.Marshal(byText(v)) }
func (v *byMethod) UnmarshalMsgpack(data []byte) error { return msgpack.Unmarshal(data, (*byText)(v)) }

// A nested runs user code in the middle of lists and maps, whose elements wait in pooled memory.
type nested[D any] struct {
	Before node                 `protobuf:"1"`
	Action *D                   `protobuf:"2"`
	List   []nested[D]          `protobuf:"3"`
	Index  map[string]nested[D] `protobuf:"4"`
	After  node                 `protobuf:"5"`
}

func newNested[D any](action D, mark string) any {
	side := nested[D]{Before: tree(mark, 0)}
	inner := nested[D]{Before: tree(mark, 1), Action: &action, After: tree(mark, 1)}
	return &nested[D]{List: []nested[D]{side, {Index: map[string]nested[D]{"a": side, "m": inner, "z": side}}, side}}
}

// tree returns a value with the mark all over it, and with empty elements, in which
// anything that another call left behind would show.
func tree(mark string, depth int) node {
	v := node{Name: mark + "\n", Numbers: []int64{int64(len(mark)), -1}, Names: []string{mark, strings.Repeat(mark, 100*depth)}}
	if depth > 0 {
		kid := tree(mark+"'", depth-1)
		v.Next, v.Kids, v.Index = &kid, []node{{}, kid, {}}, map[string]node{"": {}, mark: kid}
		v.Open = []any{mark, map[string]any{mark: 1.5}}
	}
	return v
}

var typeCount atomic.Int64

// freshType returns a struct type that nothing in the process has seen.
func freshType() reflect.Type {
	name := "F" + strconv.FormatInt(typeCount.Add(1), 10)
	inner := reflect.StructOf([]reflect.StructField{{Name: name, Type: reflect.TypeFor[node](), Tag: `protobuf:"1"`}})
	return reflect.StructOf([]reflect.StructField{{Name: "List", Type: reflect.SliceOf(inner), Tag: `protobuf:"1"`}})
}

// filled returns a pointer to a value of a fresh type.
func filled(t reflect.Type, mark string) any {
	v := reflect.New(t)
	list := v.Elem().Field(0)
	list.Set(reflect.MakeSlice(list.Type(), 3, 3))
	list.Index(1).Field(0).Set(reflect.ValueOf(tree(mark, 2)))
	return v.Interface()
}

func newLike(v any) any { return reflect.New(reflect.TypeOf(v).Elem()).Interface() }

func same(got, want any) bool {
	if m, ok := want.(protobuf.Message); ok {
		return protobuf.Equal(got.(protobuf.Message), m)
	}
	return reflect.DeepEqual(got, want)
}

func roundTrips(c codec, v any, streamed bool) error {
	got := newLike(v)
	err := c.transfer(v, got, streamed)
	if err == nil && !same(got, v) {
		return fmt.Errorf("a %T came back changed", v)
	}
	return err
}

// A job is a value to send through a codec, and the result.
type job struct {
	action    string
	sent, got any
	ending    string
}

// run has a goroutine of its own, whose stack starts small.
func (j *job) run(c codec, streamed bool) {
	j.got, j.ending = newLike(j.sent), "exit"
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if p := recover(); p == any(errAction) {
				j.ending = "panic"
			} else if p != nil {
				panic(p)
			}
		}()
		switch err := c.transfer(j.sent, j.got, streamed); {
		case err == nil:
			j.ending = "return"
		case errors.Is(err, errAction):
			j.ending = "fail"
		default:
			j.ending = err.Error()
		}
	}()
	<-done
}

func (j *job) check(t *testing.T) {
	t.Helper()
	want, _, ends := strings.Cut(j.action, " ")
	if !ends {
		want = "return"
	}
	if j.ending != want {
		t.Errorf("a %T with the action %q ended in: %s", j.sent, j.action, j.ending)
	} else if !ends && !same(j.got, j.sent) {
		t.Errorf("a %T with the action %q came back changed", j.sent, j.action)
	}
}

// jobsFor starts with the fresh type, so that all workers compile it at once, and
// has an ordinary value follow each action, to find what that left in the pools.
func jobsFor(format string, fresh reflect.Type, mark string) []job {
	jobs := []job{{sent: filled(fresh, mark)}}
	for _, action := range actions {
		values := []any{newNested(byConversion{action}, mark)}
		if format == "proto" { // which calls no methods
			jobs = append(jobs,
				job{sent: must(structpb.NewStruct(map[string]any{mark: []any{action, map[string]any{mark: nil}}}))},
				job{sent: protodesc.ToFileDescriptorProto(structpb.File_google_protobuf_struct_proto)})
		} else {
			values = append(values, newNested(byText(action), mark), newNested(byMethod(action), mark))
		}
		for _, s := range values {
			jobs = append(jobs, job{action: action, sent: s}, job{sent: new(tree(mark, 2))})
		}
	}
	return jobs
}

const workers = 8

// Results are checked only when all workers have ended, by when memory that was wrongly
// pooled or freed has been used again.
func TestConcurrentCallsWithMisbehavingUserCode(t *testing.T) {
	for _, format := range formats {
		t.Run(format, func(t *testing.T) {
			for round, ownership := range []json.Ownership{json.Shared, json.Separate, json.Aliased} {
				c, fresh := newCodec(format, ownership, actionAsText), freshType()
				current.Store(&c)
				var jobs [workers][]job
				for w := range jobs {
					jobs[w] = jobsFor(format, fresh, fmt.Sprintf("worker %d of round %d", w, round))
				}
				together(func(w int) {
					for i := range jobs[w] {
						jobs[w][i].run(c, w%2 == 0)
					}
				})
				for w := range jobs {
					for _, j := range jobs[w] {
						j.check(t)
					}
				}
			}
		})
	}
}

// together starts the workers at one moment, and waits for them.
func together(work func(worker int)) {
	var group sync.WaitGroup
	start := make(chan struct{})
	for w := range workers {
		group.Go(func() {
			<-start
			work(w)
		})
	}
	close(start)
	group.Wait()
}

// Results of over 64 KiB go through buffers that the encoders lend one another.
func TestConcurrentResultsStayApart(t *testing.T) {
	for _, format := range formats {
		c := newCodec(format, json.Shared)
		var values [workers]*node
		var results [workers][][]byte
		for w := range values {
			values[w] = &node{Name: strconv.Itoa(w), Names: sequence(w * 3000)}
		}
		together(func(w int) {
			for range scaled(8, 4) {
				results[w] = append(results[w], must(c.Marshal(values[w])), must(c.Append(nil, values[w])))
			}
		})
		for w, v := range values {
			want := must(c.Marshal(v))
			for _, result := range results[w] {
				if !bytes.Equal(result, want) {
					t.Errorf("%s: a result of worker %d is not its own", format, w)
				}
			}
		}
	}
}

func TestConcurrentReadersOfOneText(t *testing.T) {
	v := tree("<mark>", 3)
	text, indented := must(json.Marshal(v)), must(json.MarshalIndent(v, "", " "))
	together(func(int) {
		for range scaled(20, 4) {
			var compact, spaced bytes.Buffer
			name, err := json.Get(indented, "Kids", 1, "Names", 0)
			err = errors.Join(err, json.Compact(&compact, indented), json.Indent(&spaced, text, "", " "))
			if err != nil || !json.Valid(indented) || string(name) != `"\u003cmark\u003e'"` ||
				!bytes.Equal(compact.Bytes(), text) || !bytes.Equal(spaced.Bytes(), indented) {
				t.Errorf("got %s, %v", name, err)
			}
		}
	})
}
