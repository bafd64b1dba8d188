//go:build interop && linux

package brokers

import (
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// underWay waits until records flow, and returns the run's topic.
func (k *kafka) underWay(t *testing.T, r run) (topic string) {
	t.Helper()
	r.await(t, "it has made a topic", func() bool {
		_, rest, made := strings.Cut(k.do(t, "topics"), prefix)
		topic = prefix + rest
		return made
	})
	r.await(t, "it has sent records", func() bool { return k.do(t, "records", topic) != "0" })
	return topic
}

// untouched checks that the cluster has what the test put there, and nothing else.
func (k *kafka) untouched(t *testing.T) {
	t.Helper()
	eventually(t, "bystander", func() string { return k.do(t, "topics") })
	if records, groups := k.do(t, "records", "bystander"), k.do(t, "groups"); records != "1" || groups != "0" {
		t.Errorf("the bystander has %s records, and there are %s groups", records, groups)
	}
}

// The tests share one cluster, which the last of them kills.
func TestKafka(t *testing.T) {
	t.Parallel()
	k := startKafka(t)
	k.do(t, "create", "bystander")

	t.Run("every row", func(t *testing.T) {
		r := loading(t, nil, codecs.Kafka, "localhost:"+port(k.addr), brief) // it advertises 127.0.0.1
		rows := r.sound(t, result.Uncompressed, result.Zstd)
		for _, row := range rows {
			for _, side := range row.Peak.Sides {
				if compressed := side.Wire < row.Peak.Payload; side.Wire <= 0 || compressed != (row.Variant == result.Zstd) {
					t.Errorf("%s: the %s has %.0f B on the wire for a payload of %.0f", row.Label(), side.Name, side.Wire, row.Peak.Payload)
				}
			}
			if row.Variant == result.Uncompressed && row.Peak.Batch*row.Peak.Payload > maxBatch {
				t.Errorf("%s has batches of %.0f records of %.0f B", row.Label(), row.Peak.Batch, row.Peak.Payload)
			}
		}
		contains(t, r.file(t, "html"), "The topic takes batches of up to 16.4 kB")
		r.reported(t, 3*len(rows), "Kafka at", "The most records a second", "Bytes for each record")
		k.untouched(t)
	})

	t.Run("a meddler shows in the account, over TLS and SASL", func(t *testing.T) {
		r := loading(t, nil, codecs.Kafka, "kafka+ssl://loader:"+inURL+"@"+k.secure,
			"--sasl=scram-sha-512", "--tls-ca="+k.certificate, "--slice=50ms", "--rate=2000")
		topic := k.underWay(t, r)
		r.discreetChildren(t)
		if got := k.do(t, "setting", topic, "retention.ms"); got != "600000" {
			t.Errorf("retention.ms is %s", got)
		}
		copies, _ := strconv.Atoi(k.do(t, "meddle", topic))
		var duplicated, wrong int
		for _, row := range r.rows(t) {
			if duplicated, wrong = duplicated+row.Counts.Duplicated, wrong+row.Counts.Wrong; row.Steady.Rate != 2000 || row.Peak != nil {
				t.Errorf("%s ignores --rate: %+v", row.Label(), row)
			}
		}
		if duplicated == 0 || wrong == 0 || duplicated+wrong > 2*copies {
			t.Errorf("%d copies and as many damaged ones count as %d duplicated and %d wrong", copies, duplicated, wrong)
		}
		contains(t, r.stdout.String(), "What went wrong with Kafka", " duplicated", " wrong", "†")
		contains(t, r.file(t, "html"), "over TLS")
		r.discreetReports(t)
		k.untouched(t)
	})

	for name, mechanism := range map[string]string{"Ctrl-C": "plain", "every child crashes": "scram-sha-256"} {
		t.Run(name+", with "+mechanism, func(t *testing.T) {
			r := loading(t, []string{load.KafkaPasswordVariable + "=" + password}, codecs.Kafka, "kafka://loader@"+k.guarded,
				"--sasl="+mechanism, "--slice=200ms", "--rate=100")
			k.underWay(t, r)
			upsets[name](t, r)
			discreet(t, r.stdout.String(), r.stderr.String())
			k.untouched(t)
		})
	}

	t.Run("an address that was not given", func(t *testing.T) {
		refused(t, codecs.Kafka, k.elsewhere, "advertises "+k.decoy.Addr().String(), "not in --addr")
		// The command greets twice, and franz-go is then the one to be misled.
		k.relay(k.behind, k.behind, k.elsewhere)
		loading(t, nil, codecs.Kafka, k.front.Addr().String(), brief).ends(t, 1, "advertises "+k.decoy.Addr().String())
		if err := k.decoy.(*net.TCPListener).SetDeadline(time.Now().Add(100 * time.Millisecond)); err != nil {
			t.Fatal(err)
		}
		if conn, err := k.decoy.Accept(); err == nil {
			t.Errorf("%s connected to the decoy", conn.RemoteAddr())
		}
		k.untouched(t)
	})

	login, trust := "loader:"+inURL+"@", "--tls-ca="+k.certificate
	for want, args := range map[string][]string{
		"give --sasl and a user; it offers scram-sha-512":        {"kafka+ssl://" + k.secure, trust},
		"it does not take --sasl plain; it offers scram-sha-512": {"kafka+ssl://" + login + k.secure, trust, "--sasl=plain"},
		"refuses the credentials":                                {"kafka://loader:s3cret@" + k.guarded, "--sasl=scram-sha-256"},
		"takes no SASL on that port":                             {"kafka://" + login + k.addr, "--sasl=plain"},
		"for TLS, use kafka+ssl://":                              {k.encrypted},
		"on a port without TLS":                                  {"kafka+ssl://" + k.addr, trust},
		"unknown authority; --tls-ca":                            {"kafka+ssl://" + k.encrypted},
	} {
		t.Run(want, func(t *testing.T) {
			r := loading(t, nil, codecs.Kafka, args[0], args[1:]...)
			r.ends(t, 1, want)
			discreet(t, r.stderr.String())
		})
	}
	t.Run("taken for Redis", func(t *testing.T) { refused(t, codecs.Redis, k.addr, "does not answer as Redis does") })

	t.Run("the example moves a topic to Protobuf", k.pipeline) // after all that want the cluster untouched

	t.Run("killed", func(t *testing.T) {
		r := loading(t, nil, codecs.Kafka, "kafka+ssl://"+k.encrypted, trust, "--slice=200ms", "--rate=100")
		topic := k.underWay(t, r)
		k.kill()
		r.ends(t, 1, "lost Kafka at "+k.encrypted, "could not remove the topic "+topic)
	})
}
