// Package must is for calls that only a bug in this module can make fail, such as New with a
// constant Config.
package must

// Get returns v, or panics with err.
func Get[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
