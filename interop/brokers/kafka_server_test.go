//go:build interop && linux

package brokers

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// kafka is a cluster of one node, and Kafka's own client to look into it.
type kafka struct {
	*process
	addr         string
	guarded      string       // wants SASL
	encrypted    string       // wants TLS
	secure       string       // wants both, and only SCRAM-SHA-512
	elsewhere    string       // advertises the address of decoy
	behind       string       // advertises the address of front
	decoy, front net.Listener // are the test's own
	certificate  string       // the file

	requests *os.File
	replies  *bufio.Scanner
}

// maxBatch is far below a client's default, so that a client that ignores it fails.
const maxBatch = 16 << 10

// Topics are created on first use, as by default, so that a client that asks for that shows.
const kafkaProperties = `process.roles=broker,controller
node.id=1
log.dirs=$log
controller.quorum.voters=1@$controller
controller.listener.names=CONTROLLER
inter.broker.listener.name=OPEN
listeners=CONTROLLER://$controller,$direct,ELSEWHERE://$elsewhere,BEHIND://$behind
advertised.listeners=$direct,ELSEWHERE://$decoy,BEHIND://$front
listener.security.protocol.map=CONTROLLER:PLAINTEXT,OPEN:PLAINTEXT,GUARDED:SASL_PLAINTEXT,ENCRYPTED:SSL,SECURE:SASL_SSL,ELSEWHERE:PLAINTEXT,BEHIND:PLAINTEXT
listener.name.guarded.sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256
listener.name.guarded.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_loader="$password";
listener.name.guarded.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.secure.sasl.enabled.mechanisms=SCRAM-SHA-512
listener.name.secure.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
ssl.keystore.type=PEM
ssl.keystore.location=$certificate
message.max.bytes=$maxBatch
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
log.cleaner.dedupe.buffer.size=2097152
log.segment.delete.delay.ms=0
num.network.threads=1
`

func java(args ...string) *exec.Cmd {
	return exec.Command("java", append([]string{
		"-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
		"-cp", filepath.Join(installed, "kafka", "*") + ":" + filepath.Join(installed, "inspector"),
	}, args...)...)
}

func startKafka(t *testing.T) *kafka {
	t.Helper()
	k := &kafka{decoy: listen(t), front: listen(t), certificate: certificate(t)}
	addrs, dir := free(t, 7), t.TempDir()
	k.addr, k.guarded, k.encrypted, k.secure, k.elsewhere, k.behind = addrs[1], addrs[2], addrs[3], addrs[4], addrs[5], addrs[6]
	values := map[string]string{
		"log": filepath.Join(dir, "log"), "certificate": k.certificate, "password": password, "maxBatch": strconv.Itoa(maxBatch),
		"controller": addrs[0], "elsewhere": k.elsewhere, "behind": k.behind, "decoy": k.decoy.Addr().String(), "front": k.front.Addr().String(),
		"direct": fmt.Sprintf("OPEN://%s,GUARDED://%s,ENCRYPTED://%s,SECURE://%s", k.addr, k.guarded, k.encrypted, k.secure),
	}
	properties := filepath.Join(dir, "server.properties")
	text := os.Expand(kafkaProperties, func(name string) string { return values[name] })
	if err := os.WriteFile(properties, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	const login = "=[name=loader,password=" + password + "]"
	format := start(t, java("kafka.tools.StorageTool", "format", "--cluster-id", "V2lyZWZpdEludGVyb3AxMg", "--config", properties,
		"--add-scram", "SCRAM-SHA-256"+login, "--add-scram", "SCRAM-SHA-512"+login))
	if <-format.ended; !format.cmd.ProcessState.Success() {
		t.Fatalf("formatting failed; make -C interop brokers installs Kafka\n%s%s", &format.stdout, &format.stderr)
	}
	k.process = start(t, java("-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info", "kafka.Kafka", properties))
	k.await(t, "Kafka is up", func() bool { return strings.Contains(k.stderr.String(), "Kafka Server started") })

	inspector := java("Inspector", k.addr)
	requests, replies := pipe(t), pipe(t)
	inspector.Stdin, inspector.Stdout = requests.r, replies.w
	start(t, inspector)
	replies.w.Close() // so that its death ends the replies
	k.requests, k.replies = requests.w, bufio.NewScanner(replies.r)
	return k
}

// relay joins each connection to front with the next of the targets, and then with the last.
func (k *kafka) relay(targets ...string) {
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from) // until either end hangs up
		to.Close()
	}
	go func() {
		for n := 0; ; n++ {
			client, err := k.front.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", targets[min(n, len(targets)-1)])
			if err != nil {
				client.Close()
				continue
			}
			go pass(client, server)
			go pass(server, client)
		}
	}()
}

type ends struct{ r, w *os.File }

func pipe(t *testing.T) ends {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close(); w.Close() })
	return ends{r, w}
}

// do returns the reply to one of the commands of Inspector.java.
func (k *kafka) do(t *testing.T, words ...string) string {
	t.Helper()
	fmt.Fprintln(k.requests, strings.Join(words, " "))
	k.replies.Scan()
	reply, ok := strings.CutPrefix(k.replies.Text(), "ok ")
	if !ok {
		t.Fatalf("%v: the inspector answers %q", words, reply)
	}
	return reply
}
