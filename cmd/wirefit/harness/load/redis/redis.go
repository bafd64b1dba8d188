// Package redis is the Redis client of wirefit load, on go-redis. Key n holds message n.
package redis

import (
	"context"
	"crypto/rand"
	"errors"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

// Main runs the role that the command asks for.
func Main(c codec.Codec, types runner.Types) {
	logging.Disable()
	drive.Main(c, types, func(ctx context.Context, s *drive.Session) error {
		var setup broker.Setup
		if err := s.Receive(&setup); err != nil {
			return err
		}
		k := connect(setup)
		if s.Role != broker.Client {
			return broker.Manage(ctx, s, setup.Server, k)
		}
		c, ready, err := newClient(ctx, s, k)
		if err != nil {
			return errors.New(setup.Server.Redact(err))
		}
		return broker.Serve(ctx, s, ready, c.run)
	})
}

// connect returns the run's keys, with a client for their server.
func connect(setup broker.Setup) *keys {
	k := &keys{server: setup.Server, dialer: broker.NewDialer(setup.Server)}
	for n := range setup.Keys {
		k.names = append(k.names, setup.Key(n))
	}
	k.db = newDB(k.server, k.dialer)
	return k
}

// newDB returns a client for one server, which follows no redirect and repeats no command.
func newDB(server broker.Server, dialer *broker.Dialer) *goredis.Client {
	if server.User != "" && server.Password == "" {
		// Without a password the client does not log in, and works as the default user. A user
		// that needs none takes any.
		server.Password = rand.Text()
	}
	return goredis.NewClient(&goredis.Options{
		Addr: server.Addrs[0], Username: server.User, Password: server.Password, DB: server.DB, Dialer: dialer.Dial,
		PoolSize: protocol.RedisConnections, MaxRetries: -1, DialerRetries: 1, ReadTimeout: broker.Timeout,
		// With version 3 the client looks for pushed messages before each reply.
		Protocol: 2, DisableIdentity: true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	})
}
