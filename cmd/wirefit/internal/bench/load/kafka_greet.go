package load

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
)

// The two requests of a greeting, which every Kafka since 1.0 takes. They are written
// out here because the command links no client.
var (
	apiVersionsV0 = kafkaRequest{key: 18}
	// Its body asks about no topic, and that none be created.
	metadataV4 = kafkaRequest{key: 3, version: 4, body: []byte{0, 0, 0, 0, 0}}
)

type kafkaRequest struct {
	key, version uint16
	body         []byte
}

// greetKafka finds out whether conn leads to a cluster that a run can use.
func greetKafka(conn net.Conn, server broker.Server) error {
	if _, err := apiVersionsV0.ask(conn); err != nil {
		return fmt.Errorf("it does not answer as Kafka does, or it wants TLS, which is not supported: %w", err)
	}
	reply, err := metadataV4.ask(conn)
	if err != nil {
		return fmt.Errorf("it hangs up on a request for metadata, as Kafka does when it wants authentication, which is not supported: %w", err)
	}
	addrs, err := advertised(reply)
	if err != nil {
		return err
	}
	for _, addr := range addrs {
		if _, err := server.Given(addr); err != nil {
			return err
		}
	}
	return nil
}

var errNotKafka = errors.New("its reply is not in Kafka's protocol")

// ask returns the body of the reply.
func (r kafkaRequest) ask(conn net.Conn) ([]byte, error) {
	const (
		correlation = 0x77660d0a // ends in a line break, so that an HTTP server answers at once
		noClientID  = 0xffff
		headerSize  = 10
		longest     = 1 << 20
	)
	be := binary.BigEndian
	request := be.AppendUint32(nil, uint32(headerSize+len(r.body)))
	request = be.AppendUint16(be.AppendUint16(request, r.key), r.version)
	request = be.AppendUint16(be.AppendUint32(request, correlation), noClientID)
	if _, err := conn.Write(append(request, r.body...)); err != nil {
		return nil, err
	}
	var head [8]byte
	if _, err := io.ReadFull(conn, head[:]); err != nil {
		return nil, err
	}
	size := be.Uint32(head[:])
	if size < 4 || size > longest || be.Uint32(head[4:]) != correlation {
		return nil, errNotKafka
	}
	body := make([]byte, size-4)
	_, err := io.ReadFull(conn, body)
	return body, err
}

// advertised returns the addresses of the brokers in a reply to metadataV4.
func advertised(reply []byte) (addrs []string, err error) {
	take := func(n int) []byte {
		if n > len(reply) {
			err, reply = errNotKafka, make([]byte, n)
		}
		taken := reply[:n]
		reply = reply[n:]
		return taken
	}
	number := func() int { return int(binary.BigEndian.Uint32(take(4))) }
	text := func() string { return string(take(max(0, int(int16(binary.BigEndian.Uint16(take(2))))))) } // -1 is null

	number() // the time of throttling
	for n := number(); n > 0 && err == nil; n-- {
		_, host, port, _ := number(), text(), number(), text() // between the node and its rack
		addrs = append(addrs, net.JoinHostPort(host, strconv.Itoa(port)))
	}
	return addrs, err
}
