package broker

import "github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"

const Connections = protocol.RedisConnections
