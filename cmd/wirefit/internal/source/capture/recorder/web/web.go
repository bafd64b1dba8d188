//go:build go1.21

// Package web has the sources for the helpers of Gin and Echo. It is apart from package recorder so
// that other programs do not get net/http, and it reaches into a context by reflection so that it
// needs neither framework.
package web

import (
	"io"
	"net/http"
	"reflect"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/capture/recorder"
)

// Request is the source of a helper that decodes the request's body. One that goes by the content
// type is left alone with a form, whose limit net/http takes from the type of the body.
func Request(context any, byContentType bool) recorder.Source {
	return func([]reflect.Value) func([]reflect.Value) []byte {
		r := requestOf(context)
		if r == nil || r.Body == nil || r.Body == http.NoBody || byContentType && strings.Contains(strings.ToLower(r.Header.Get("Content-Type")), "form") {
			return nothing
		}
		tapped := &body{Tap: recorder.Tap{Reader: r.Body}, Closer: r.Body}
		return swap(reflect.ValueOf(&r.Body).Elem(), tapped, &tapped.Tap)
	}
}

func requestOf(context any) *http.Request {
	if echo, ok := context.(interface{ Request() *http.Request }); ok {
		return echo.Request()
	}
	return valueOf[*http.Request](field(context, "Request"))
}

// Response is the source of a helper that writes the response's body.
func Response(context any) recorder.Source {
	return func([]reflect.Value) func([]reflect.Value) []byte {
		if echo5, ok := context.(responder); ok {
			tapped := &writer{ResponseWriter: echo5.Response()}
			echo5.SetResponse(tapped)
			tapped.tap.Begin(true)
			return func([]reflect.Value) []byte {
				if echo5.Response() == tapped {
					echo5.SetResponse(tapped.ResponseWriter)
				}
				return tapped.tap.End()
			}
		}
		if gin := valueOf[ginWriter](field(context, "Writer")); gin != nil {
			tapped := &tappedGin{ginWriter: gin}
			return swap(field(context, "Writer"), tapped, &tapped.tap)
		}
		if echo4 := reflect.ValueOf(context).MethodByName("Response"); echo4.IsValid() && echo4.Type().NumIn() == 0 && echo4.Type().NumOut() == 1 {
			place := field(echo4.Call(nil)[0].Interface(), "Writer")
			tapped := &writer{ResponseWriter: valueOf[http.ResponseWriter](place)}
			return swap(place, tapped, &tapped.tap)
		}
		return nothing
	}
}

func nothing([]reflect.Value) []byte { return nil }

// swap puts a tapped stream in a variable for the length of one call.
func swap(place reflect.Value, tapped any, tap *recorder.Tap) func([]reflect.Value) []byte {
	if !place.CanSet() || !reflect.TypeOf(tapped).AssignableTo(place.Type()) || place.IsNil() {
		return nothing
	}
	original := place.Elem()
	place.Set(reflect.ValueOf(tapped))
	tap.Begin(true)
	return func([]reflect.Value) []byte {
		if place.Interface() == tapped {
			place.Set(original)
		}
		return tap.End()
	}
}

// field returns an exported field of the struct that v is or points to, or the zero Value.
func field(v any, name string) (found reflect.Value) {
	if s := reflect.Indirect(reflect.ValueOf(v)); s.Kind() == reflect.Struct {
		if f, ok := s.Type().FieldByName(name); ok {
			found, _ = s.FieldByIndexErr(f.Index) // which fails at an embedded nil
		}
	}
	return found
}

func valueOf[T any](v reflect.Value) (value T) {
	if v.IsValid() && v.CanInterface() {
		value, _ = v.Interface().(T)
	}
	return value
}

type body struct {
	recorder.Tap
	io.Closer
}

// A responder is the context of Echo 5.
type responder interface {
	Response() http.ResponseWriter
	SetResponse(http.ResponseWriter)
}

type writer struct {
	http.ResponseWriter
	tap recorder.Tap
}

func (w *writer) Write(p []byte) (int, error) {
	w.tap.Keep(p)
	return w.ResponseWriter.Write(p)
}

// Unwrap serves [http.ResponseController].
func (w *writer) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// A ginWriter has the methods of gin.ResponseWriter.
type ginWriter interface {
	http.ResponseWriter
	http.Hijacker
	http.Flusher
	io.StringWriter
	CloseNotify() <-chan bool
	Pusher() http.Pusher
	Size() int
	Status() int
	WriteHeaderNow()
	Written() bool
}

type tappedGin struct {
	ginWriter
	tap recorder.Tap
}

func (w *tappedGin) Write(p []byte) (int, error) {
	w.tap.Keep(p)
	return w.ginWriter.Write(p)
}
