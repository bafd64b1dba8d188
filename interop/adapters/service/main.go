// Service is what the tests scan and capture. It sends a few requests to handlers of Gin and Echo,
// and prints the answers.
package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/gin-gonic/gin"
	"github.com/gin-gonic/gin/binding"
	echo4 "github.com/labstack/echo/v4"
	echo5 "github.com/labstack/echo/v5"
)

type (
	request struct {
		Name string `form:"name" json:"name"`
	}
	reply struct {
		From string `json:"from"`
	}
)

func ginHandler() http.Handler {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.POST("/", func(c *gin.Context) {
		var in request
		if c.ShouldBindWith(&in, binding.Query) == nil && c.Bind(&in) == nil {
			c.IndentedJSON(http.StatusCreated, gin.H{"reply": reply{in.Name}})
		}
	})
	return router
}

func echo4Handler() http.Handler {
	e := echo4.New()
	e.POST("/", func(c echo4.Context) error {
		var in request
		if err := c.Bind(&in); err != nil {
			return err
		}
		return c.JSON(http.StatusCreated, &reply{in.Name})
	})
	return e
}

func echo5Handler() http.Handler {
	e := echo5.New()
	e.POST("/", func(c *echo5.Context) error {
		var in request
		if err := echo5.BindBody(c, &in); err != nil {
			return err
		}
		return c.JSONPretty(http.StatusCreated, []reply{{in.Name}}, "\t")
	})
	return e
}

func main() {
	for i, handler := range []http.Handler{ginHandler(), echo4Handler(), echo5Handler()} {
		for _, sent := range [][2]string{
			{"application/json", fmt.Sprintf(`{"name": "%d"}`, i)},
			{"application/json", `{"name":`},
			{"application/x-www-form-urlencoded", "name=form"},
		} {
			w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(sent[1]))
			r.Header.Set("Content-Type", sent[0])
			handler.ServeHTTP(w, r)
			fmt.Println(w.Code, w.Header(), w.Body)
		}
	}
}
