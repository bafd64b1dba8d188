package redis

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	goredis "github.com/redis/go-redis/v9"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
)

const givePassword = "give it as redis://[USER]:PASSWORD@HOST:PORT, or in " + broker.RedisPasswordVariable

// Check connects in three steps, so that the error names the one that failed: without
// credentials, with them, and to the database.
func (k *keys) Check(ctx context.Context) (broker.Info, error) {
	if err := k.checkProtocol(ctx); err != nil {
		return broker.Info{}, err
	}
	info, err := k.checkServer(ctx)
	if err != nil || k.server.DB == 0 {
		return info, err
	}
	if err := k.db.Ping(ctx).Err(); err != nil && !isPingDenied(err) {
		return info, fmt.Errorf("database %d: %w", k.server.DB, err)
	}
	return info, nil
}

// checkProtocol sends no credentials, so that they go only to a server that replies like Redis.
func (k *keys) checkProtocol(ctx context.Context) error {
	db := newDB(broker.Server{Addrs: k.server.Addrs}, k.dialer)
	defer db.Close()
	err := db.Ping(ctx).Err()
	switch dialErr := k.dialer.TakeError(); {
	case dialErr != nil:
		return dialErr
	case broker.IsTimeout(err):
		return broker.SilentError("Redis")
	case err != nil && !fromServer(err):
		return fmt.Errorf("it does not answer as Redis does (for TLS, use rediss://): %w", err)
	case err == nil || k.server.Password != "" || k.server.User != "" || isPingDenied(err):
		return nil
	case goredis.HasErrorPrefix(err, "NOAUTH"):
		return errors.New("it wants a password: " + givePassword)
	}
	return err
}

// isPingDenied reports whether the connection works, but its user may not send PING.
func isPingDenied(err error) bool {
	return goredis.HasErrorPrefix(err, "NOPERM") && strings.Contains(err.Error(), "'ping'")
}

// checkServer logs in and reads INFO, if the user may. It stays in database 0, the only
// one that a cluster has.
func (k *keys) checkServer(ctx context.Context) (info broker.Info, err error) {
	server := k.server
	server.DB = 0
	db := newDB(server, k.dialer)
	defer db.Close()
	if err := db.Ping(ctx).Err(); fromServer(err) && !isPingDenied(err) { // the client logs in first
		if server.Password == "" {
			return info, fmt.Errorf("it refuses that user without a password; if there is one, %s: %s", givePassword, server.Redact(err))
		}
		return info, fmt.Errorf("it refuses the credentials: %w", err)
	}
	reply := db.InfoMap(ctx)
	switch err := reply.Err(); {
	case err != nil && !fromServer(err):
		return info, err
	case reply.Item("Cluster", "cluster_enabled") == "1":
		return info, errors.New("it is a node of a Redis Cluster, whose redirects lead to addresses that are not in --addr; use a standalone server")
	case reply.Item("Replication", "role") == "slave":
		return info, errors.New("it is a replica; give the address of its primary")
	}
	info.Version = reply.Item("Server", "redis_version")
	info.MaxMemory, _ = strconv.ParseFloat(reply.Item("Memory", "maxmemory"), 64)
	info.UsedMemory, _ = strconv.ParseFloat(reply.Item("Memory", "used_memory"), 64)
	return info, nil
}
