//go:build interop

// Package brokers runs wirefit load and examples/pipeline against real Kafka and Redis
// servers, which its tests start on loopback. Run it with make interop, which installs them.
package brokers
