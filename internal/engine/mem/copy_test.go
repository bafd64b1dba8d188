package mem

import (
	"bytes"
	"strings"
	"testing"
	"unsafe"
)

func TestCopiesAreExact(t *testing.T) {
	from := []byte(strings.Repeat("abcdefghijklmnopqrstuvwxyz0123456", 4))
	for n := 1; n <= len(from); n++ {
		move := CopyLong
		if n < 8 {
			move = CopyBytes
		} else if n <= 32 {
			move = CopyWords
		}
		got := make([]byte, n+2)
		move(StringData(String(got[1:])), StringData(String(from)), n)
		if !bytes.Equal(got[1:1+n], from[:n]) || got[0] != 0 || got[1+n] != 0 {
			t.Errorf("%d bytes: %q", n, got)
		}
	}
}

func TestViewHasRoomPastItsLimit(t *testing.T) {
	var v View
	for _, n := range []int{0, 1, maxPadded, maxPadded + 1, 4 * maxPadded} {
		s := strings.Repeat("x", n)
		v.Open(s)
		room := len(s)
		if n <= maxPadded {
			room = len(v.padded)
		}
		if v.Limit > n || v.Limit+Slack > room || StringAt(v.Reader().At(0), v.Limit) != s[:v.Limit] {
			t.Errorf("%d bytes have the limit %d", n, v.Limit)
		}
		if v.Close(); v.data.p != unsafe.Pointer(&v.padded) {
			t.Errorf("%d bytes are still held", n)
		}
	}
}

func TestADetachedResultHasNothingInItsSpareCapacity(t *testing.T) {
	var b Buffer
	b.Reserve(0, 2*MaxBuffer)
	b.B[len(b.B)-1] = 1
	if out := b.Detach(b.B[:2*MaxBuffer]); out[:cap(out)][cap(out)-1] != 0 {
		t.Error("the spare capacity shows what the buffer held")
	}
	lastOversized.Store(0)
}

func TestOversizedResultsAreAllocatedAboutOnce(t *testing.T) {
	const result = 5 * MaxBuffer
	allocated := func() (total int) {
		var b Buffer
		for n := 0; n < result; n += 1000 {
			before := len(b.B)
			if b.Reserve(n, 1000); len(b.B) != before {
				total += len(b.B)
			}
		}
		if out := b.Detach(b.B[:result]); b.large != nil {
			total += len(out)
		}
		b.Trim(result)
		return total
	}
	allocated()
	if second := allocated(); second > result*3/2 {
		t.Errorf("allocated %d bytes for %d", second, result)
	}
	lastOversized.Store(0)
}
