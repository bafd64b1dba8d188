//go:build interop && linux

package brokers

import (
	"strconv"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// underWay waits until values are read, and returns the run's keys.
func (s *redis) underWay(t *testing.T, r run) []string {
	t.Helper()
	s.do(t, "CONFIG", "RESETSTAT")
	r.await(t, "it reads values", func() bool { return strings.Contains(s.do(t, "INFO", "commandstats"), "cmdstat_get:") })
	return strings.Fields(s.do(t, "KEYS", prefix+"*"))
}

// untouched checks that the server has what the test put there, and nothing else.
func (s *redis) untouched(t *testing.T) {
	t.Helper()
	if keys, value := s.do(t, "KEYS", "*"), s.do(t, "MGET", "bystander"); keys != "bystander" || value != "here" {
		t.Errorf("the bystander is %q, and the keys are %.200q", value, keys)
	}
}

func TestRedis(t *testing.T) {
	t.Parallel()
	s := startRedis(t, password)
	url := "redis://:" + inURL + "@" + s.addr
	s.do(t, "SET", "bystander", "here")

	t.Run("every row", func(t *testing.T) {
		// This user can do nothing but what the manual lists.
		s.do(t, "ACL", "SETUSER", "loader", "on", ">"+password, "~"+prefix+"*", "+ping", "+info", "+select", "+set", "+get", "+unlink", "+memory|usage")
		s.do(t, "ACL", "LOG", "RESET")
		r := loading(t, []string{load.RedisPasswordVariable + "=" + password}, codecs.Redis, "redis://loader@"+s.addr+"/3", brief)
		rows := r.sound(t, result.RedisSet, result.RedisGet)
		for _, row := range rows {
			if f := row.Peak; row.Memory <= f.Payload || row.Memory > 2*f.Payload+200 || f.Sides[0].Wire <= f.Payload {
				t.Errorf("%s: %.0f B of memory and %.0f on the wire for a payload of %.0f", row.Label(), row.Memory, f.Sides[0].Wire, f.Payload)
			}
		}
		r.reported(t, 3*len(rows), "Redis at", "The most commands a second", "Bytes for each command")
		r.discreetReports(t)
		if spaces := s.do(t, "INFO", "keyspace"); strings.Contains(spaces, "db3") {
			t.Errorf("keys are left:\n%s", spaces)
		}
		if denied := s.do(t, "ACL", "LOG"); strings.Contains(denied, "loader") {
			t.Errorf("it tried more than it may:\n%s", denied)
		}
		s.untouched(t)
	})

	t.Run("a meddler shows in the account", func(t *testing.T) {
		r := loading(t, nil, codecs.Redis, url, "--slice=30ms", "--rate=3000")
		keys := s.underWay(t, r)
		if ttl, _ := strconv.Atoi(s.do(t, "TTL", keys[0])); ttl < 1 || ttl > 600 {
			t.Errorf("%s lives for %d s", keys[0], ttl)
		}
		r.discreetChildren(t)
		const meddle = `for i, key in ipairs(KEYS) do
			if i % 4 == 0 then redis.call('DEL', key) elseif i % 4 == 1 then redis.call('SETRANGE', key, 9, '#') end
		end`
		s.do(t, append([]string{"EVAL", meddle, strconv.Itoa(len(keys))}, keys...)...)
		var missing, wrong int
		for _, row := range r.rows(t) {
			missing, wrong = missing+row.Counts.Missing, wrong+row.Counts.Wrong
		}
		if missing == 0 || wrong == 0 {
			t.Errorf("%d missing and %d wrong", missing, wrong)
		}
		contains(t, r.stdout.String(), "What went wrong with Redis", " missing", " wrong", "†")
		s.untouched(t)
	})

	for name, upset := range upsets {
		t.Run(name, func(t *testing.T) {
			r := loading(t, nil, codecs.Redis, url, "--slice=200ms", "--rate=100")
			s.underWay(t, r)
			upset(t, r)
			s.untouched(t)
		})
	}

	t.Run("the command is killed", func(t *testing.T) {
		s.do(t, "ACL", "SETUSER", "open", "on", "nopass", "~*", "+@all") // where the default user has a password
		r := loading(t, []string{"TMPDIR=" + t.TempDir()}, codecs.Redis, "redis://open@"+s.addr, "--slice=200ms")
		s.underWay(t, r)
		r.kill()
		eventually(t, "bystander", func() string { return s.do(t, "KEYS", "*") })
	})

	t.Run("no password", func(t *testing.T) { refused(t, codecs.Redis, s.addr, "wants a password") })
	t.Run("a user without its password", func(t *testing.T) {
		s.do(t, "ACL", "SETUSER", "locked", "on", ">"+password, "~*", "+@all")
		refused(t, codecs.Redis, "redis://locked@"+s.addr, "refuses that user without a password")
	})
	t.Run("a wrong password", func(t *testing.T) {
		discreet(t, refused(t, codecs.Redis, "redis://:s3cret@"+s.addr, "refuses the credentials"))
	})
	t.Run("taken for Kafka", func(t *testing.T) { refused(t, codecs.Kafka, s.addr, "does not answer as Kafka does") })

	t.Run("killed", func(t *testing.T) {
		r := loading(t, nil, codecs.Redis, url, "--slice=200ms")
		name, _, _ := strings.Cut(s.underWay(t, r)[0], ":")
		s.kill()
		r.ends(t, 1, "lost Redis at "+s.addr, "could not remove the keys "+name+":0000 to "+name+":1999 from database 0")
		discreet(t, r.stderr.String())
	})
}

func TestRedisOverTLS(t *testing.T) {
	t.Parallel()
	file, secure := certificate(t), free(t, 1)[0]
	s := startRedis(t, "", "--tls-port", port(secure), "--tls-cert-file", file, "--tls-key-file", file, "--tls-auth-clients", "no")
	refused(t, codecs.Redis, secure, "for TLS, use rediss://")
	refused(t, codecs.Redis, "rediss://"+secure, "unknown authority")
	// A client that does not log in is let in as the default user, who here cannot do the work.
	s.do(t, "ACL", "SETUSER", "open", "on", "nopass", "~*", "+@all")
	s.do(t, "ACL", "SETUSER", "default", "-set", "-get", "-unlink")
	loading(t, []string{"SSL_CERT_FILE=" + file}, codecs.Redis, "rediss://open@"+secure, brief, "--rate=2000").sound(t, result.RedisSet, result.RedisGet)
	if keys := s.do(t, "DBSIZE"); keys != "0" {
		t.Errorf("%s keys are left", keys)
	}
}

func TestUnfitRedis(t *testing.T) {
	t.Parallel()
	t.Run("a cluster", func(t *testing.T) {
		s := startRedis(t, "", "--cluster-enabled", "yes", "--cluster-port", port(free(t, 1)[0]))
		refused(t, codecs.Redis, s.addr, "Redis Cluster")
	})
	t.Run("nearly full", func(t *testing.T) {
		s := startRedis(t, "", "--maxmemory", "2mb", "--maxmemory-policy", "allkeys-lru")
		s.do(t, "SET", "bystander", "here")
		loading(t, nil, codecs.Redis, s.addr, brief).ends(t, 1, "other keys could be evicted")
		s.untouched(t)
	})
}
