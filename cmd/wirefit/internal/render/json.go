package render

import (
	"encoding/json"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// JSONVersion is that of the reports' JSON. It rises when a field changes its meaning
// or goes away.
const JSONVersion = 1

// WriteJSON writes v as an indented document. It also escapes the unprintable characters
// that JSON allows, as the document may go to a terminal.
func WriteJSON(w io.Writer, v any) error {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	_, err = w.Write(append(text.VisibleJSON(data), '\n'))
	return err
}
