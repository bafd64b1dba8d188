package adapters

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	ginjson "github.com/gin-gonic/gin/codec/json"
	echo4 "github.com/labstack/echo/v4"
	"github.com/labstack/echo/v5"

	"github.com/wirefit/wirefit/json"
)

type item struct {
	Name  string  `json:"name"`
	Price float64 `json:"price"`
}

// Each handler echoes the request body. It uses the framework's own JSON if codec is nil.
var webFrameworks = map[string]func(t *testing.T, codec *json.Codec) http.Handler{
	"gin": func(t *testing.T, codec *json.Codec) http.Handler {
		if stock := ginjson.API; codec != nil {
			ginjson.API = GinJSON{codec}
			t.Cleanup(func() { ginjson.API = stock })
		}
		gin.SetMode(gin.ReleaseMode)
		g := gin.New()
		g.POST("/:style", func(c *gin.Context) {
			var v item
			if c.BindJSON(&v) == nil {
				map[string]func(int, any){"plain": c.JSON, "pretty": c.IndentedJSON}[c.Param("style")](http.StatusOK, v)
			}
		})
		return g
	},
	"echo5": func(_ *testing.T, codec *json.Codec) http.Handler {
		e := echo.New()
		if codec != nil {
			e.JSONSerializer = EchoJSON{codec}
		}
		e.POST("/:style", func(c *echo.Context) error { return bindAndReply(c, c.Param("style")) })
		return e
	},
	"echo4": func(_ *testing.T, codec *json.Codec) http.Handler {
		e := echo4.New()
		if codec != nil {
			e.JSONSerializer = Echo4JSON{codec}
		}
		e.POST("/:style", func(c echo4.Context) error { return bindAndReply(c, c.Param("style")) })
		return e
	},
}

type echoContext interface {
	Bind(v any) error
	JSONPretty(code int, v any, indent string) error
}

func bindAndReply(c echoContext, style string) error {
	var v item
	if err := c.Bind(&v); err != nil {
		return err
	}
	return c.JSONPretty(http.StatusOK, v, map[string]string{"pretty": "  "}[style])
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func post(handler http.Handler, path, body string) (code int, reply string) {
	server := httptest.NewServer(handler)
	defer server.Close()
	response := must(server.Client().Post(server.URL+path, "application/json", strings.NewReader(body)))
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func TestWebFrameworks(t *testing.T) {
	for name, handler := range webFrameworks {
		ask := func(codec *json.Codec, path, body string) (code int, reply string) {
			t.Run(name, func(t *testing.T) {
				code, reply = post(handler(t, codec), path, body)
			})
			return code, reply
		}
		const good = `{"name":"<茶>","price":1.50,"extra":1}`
		for _, body := range []string{good, `{"name":1}`, `{"name":`} {
			for _, path := range []string{"/plain", "/pretty"} {
				wantCode, want := ask(nil, path, body)
				code, got := ask(must(json.New(json.Config{})), path, body)
				if code != wantCode || (code == http.StatusOK) != (body == good) || body == good && got != want {
					t.Errorf("%s%s, %s: got %d %q, and without us %d %q", name, path, body, code, got, wantCode, want)
				}
			}
		}
		// Setting options proves that our codec does the decoding and encoding.
		if code, _ := ask(must(json.New(json.Config{DisallowUnknownFields: true})), "/plain", good); code != http.StatusBadRequest {
			t.Errorf("%s does not decode with the codec: status %d", name, code)
		}
		if _, got := ask(must(json.New(json.Config{DisableHTMLEscape: true})), "/pretty", good); !strings.Contains(got, "<茶>") {
			t.Errorf("%s does not encode with the codec: %s", name, got)
		}
	}
}

func TestDocsMatchTheRecipes(t *testing.T) {
	page := string(must(os.ReadFile("../../docs/services.md")))
	for _, file := range []string{"gin.go", "echo.go"} {
		source := string(must(os.ReadFile(file)))
		if recipe := source[strings.Index(source, "\n// ")+1:]; !strings.Contains(page, recipe) {
			t.Errorf("docs/services.md lacks the code of %s", file)
		}
	}
}
