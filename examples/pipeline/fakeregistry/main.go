// Fakeregistry serves franz-go's stand-in for a schema registry on loopback, for trying the
// pipeline on a Kafka that has none. It prints its URL, and forgets every schema at Ctrl-C.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/twmb/franz-go/pkg/sr/srfake"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	registry := srfake.New()
	defer registry.Close()
	fmt.Println(registry.URL())
	<-ctx.Done()
}
