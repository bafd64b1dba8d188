package adapters

import (
	echo4 "github.com/labstack/echo/v4"

	"github.com/wirefit/wirefit/json"
)

// Echo4JSON is for Echo 4, whose Bind answers an error with status 400.
type Echo4JSON struct{ *json.Codec }

// Serialize implements [echo4.JSONSerializer].
func (e Echo4JSON) Serialize(c echo4.Context, v any, indent string) error {
	enc := e.NewEncoder(c.Response())
	enc.SetIndent("", indent)
	return enc.Encode(v)
}

// Deserialize implements [echo4.JSONSerializer].
func (e Echo4JSON) Deserialize(c echo4.Context, v any) error {
	return e.NewDecoder(c.Request().Body).Decode(v)
}
