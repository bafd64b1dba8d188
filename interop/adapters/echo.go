package adapters

import (
	"github.com/labstack/echo/v5"

	"github.com/wirefit/wirefit/json"
)

// EchoJSON is for Echo 5. Set e.JSONSerializer = EchoJSON{codec}.
type EchoJSON struct{ *json.Codec }

// Serialize implements [echo.JSONSerializer].
func (e EchoJSON) Serialize(c *echo.Context, v any, indent string) error {
	enc := e.NewEncoder(c.Response())
	enc.SetIndent("", indent)
	return enc.Encode(v)
}

// Deserialize implements [echo.JSONSerializer].
func (e EchoJSON) Deserialize(c *echo.Context, v any) error {
	err := e.UnmarshalRead(c.Request().Context(), c.Request().Body, v)
	if err != nil && echo.StatusCode(err) == 0 { // the body limit's error has its own
		return echo.ErrBadRequest.Wrap(err)
	}
	return err
}
