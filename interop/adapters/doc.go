// Package adapters tests the JSON codec within Gin and Echo. Its files other than tests are
// the recipes of docs/services.md. It is a module of its own, so that the library requires
// neither framework.
package adapters
