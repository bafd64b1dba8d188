// Package redis is the Redis client of wirefit load, on go-redis. Key n holds message n.
package redis

import (
	"context"
	"errors"
	"net"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

// Main plays the role that the command asks for.
func Main(c codec.Codec, types runner.Types) {
	logging.Disable()
	drive.Main(c, types, func(ctx context.Context, s *drive.Session) error {
		var setup broker.Setup
		if err := s.Receive(&setup); err != nil {
			return err
		}
		k := connect(setup)
		if s.Role != broker.Client {
			return broker.Keep(ctx, s, setup.Server, k)
		}
		c, ready, err := newClient(ctx, s, k)
		if err != nil {
			return errors.New(setup.Server.Discreet(err))
		}
		return broker.Serve(ctx, s, ready, c.run)
	})
}

// connect makes a client for one server, which follows no redirect and repeats no command.
func connect(setup broker.Setup) *keys {
	server := setup.Server
	k := &keys{server: server}
	for n := range setup.Keys {
		k.names = append(k.names, setup.Key(n))
	}
	k.db = goredis.NewClient(&goredis.Options{
		Addr: server.Addrs[0], Username: server.User, Password: server.Password, DB: server.DB,
		Dialer: func(ctx context.Context, network, addr string) (net.Conn, error) {
			conn, err := server.Dial(ctx, network, addr)
			if err != nil {
				return nil, err
			}
			return k.meter.Conn(conn), nil
		},
		PoolSize: broker.Connections, MaxRetries: -1, DialerRetries: 1, ReadTimeout: broker.Patience,
		// With version 3 the client looks for pushed messages before each reply.
		Protocol: 2, DisableIdentity: true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	})
	return k
}
