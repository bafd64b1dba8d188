// Server encodes 10,000 messages, and one more when it is stopped.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"example.com/service/model"
)

type farewell struct{ Clean bool }

func main() {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	for id := 0; id < 10000; id++ {
		_ = json.NewEncoder(io.Discard).Encode(model.Order{ID: id})
	}
	fmt.Println("ready")
	select {
	case <-stop:
		time.Sleep(100 * time.Millisecond) // go run is gone by then
		_, _ = json.MarshalIndent(farewell{true}, "", "  ")
	case <-time.After(time.Minute):
	}
}
