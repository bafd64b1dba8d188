import static java.nio.charset.StandardCharsets.UTF_8;
import static org.msgpack.value.ValueFactory.newArray;
import static org.msgpack.value.ValueFactory.newBinary;
import static org.msgpack.value.ValueFactory.newBoolean;
import static org.msgpack.value.ValueFactory.newExtension;
import static org.msgpack.value.ValueFactory.newFloat;
import static org.msgpack.value.ValueFactory.newInteger;
import static org.msgpack.value.ValueFactory.newMap;
import static org.msgpack.value.ValueFactory.newNil;
import static org.msgpack.value.ValueFactory.newString;
import static org.msgpack.value.ValueFactory.newTimestamp;

import java.io.IOException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;
import org.msgpack.value.Value;
import org.msgpack.value.ValueFactory;

/** MessagePack through msgpack-core, with the values of msgpack_test.go. */
final class MsgpackCases implements Format<Value> {
  /** A Value writes every float as float 64, so this one is marked to be written as float 32. */
  private static final Value FLOAT32 =
      floats(0, -0.0, 1.5, Float.MIN_VALUE, Float.MAX_VALUE, Float.POSITIVE_INFINITY, Float.NaN);

  @Override
  public byte[] encode(Value value) throws IOException {
    return encodeStream(List.of(value));
  }

  @Override
  public Value decode(byte[] data) throws IOException {
    List<Value> values = decodeStream(data);
    if (values.size() != 1) {
      throw new IOException(values.size() + " values, want one");
    }
    return values.get(0);
  }

  @Override
  public byte[] encodeStream(Collection<Value> values) throws IOException {
    try (var packer = MessagePack.newDefaultBufferPacker()) {
      for (Value value : values) {
        pack(packer, value);
      }
      return packer.toByteArray();
    }
  }

  private static void pack(MessagePacker packer, Value value) throws IOException {
    if (value != FLOAT32) {
      packer.packValue(value);
      return;
    }
    packer.packArrayHeader(value.asArrayValue().size());
    for (Value element : value.asArrayValue()) {
      packer.packFloat(element.asFloatValue().toFloat());
    }
  }

  @Override
  public List<Value> decodeStream(byte[] data) throws IOException {
    var values = new ArrayList<Value>();
    try (var unpacker = MessagePack.newDefaultUnpacker(data)) {
      while (unpacker.hasNext()) {
        values.add(unpacker.unpackValue());
      }
    }
    return values;
  }

  /** Compares canonical bytes, since equals treats -0.0 as 0.0, and NaN as unequal to itself. */
  @Override
  public boolean same(Value got, Value want) throws IOException {
    return Arrays.equals(encode(newArray(got)), encode(newArray(want)));
  }

  @Override
  public Map<String, Value> cases() {
    var cases = new HashMap<String, Value>();
    addScalars(cases);
    addComposites(cases);
    for (int n : new int[] {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 255, 256, 65535, 65536}) {
      byte[] ones = new byte[n];
      Arrays.fill(ones, (byte) 0xff);
      cases.put("str-" + n, newString("s".repeat(n)));
      cases.put("bin-" + n, newBinary(ones));
      cases.put("ext-" + n, newExtension((byte) 42, ones));
      cases.put("array-" + n, newArray(Collections.nCopies(n, newInteger(-1))));
      cases.put("map-" + n, map(IntStream.range(0, n).boxed()
          .flatMap(i -> Stream.of(newInteger(i), newBoolean(true))).toArray(Value[]::new)));
    }
    return cases;
  }

  private static void addScalars(Map<String, Value> cases) {
    cases.put("nil", newNil());
    cases.put("bools", newArray(newBoolean(false), newBoolean(true)));
    cases.put("unsigned", integers("0 127 128 255 256 65535 65536 4294967295 4294967296"
        + " 9223372036854775807 9223372036854775808 18446744073709551615"));
    cases.put("signed", integers("-9223372036854775808 -2147483649 -2147483648 -32769 -32768 -129 -128"
        + " -33 -32 -1 0 127 128 255 256 65535 65536 4294967295 4294967296 9223372036854775807"));
    cases.put("float32", FLOAT32);
    cases.put("float64", floats(0, -0.0, 0.1, Double.MIN_VALUE, Double.MAX_VALUE,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN));
    cases.put("unicode", newString("aé中😀\0"));
    cases.put("timestamps", newArray(
        at(0, 0), at((1L << 32) - 1, 0), at(1L << 32, 0), at(0, 1), at((1L << 34) - 1, 999_999_999),
        at(1L << 34, 0), at(-1, 999_999_999), at(-62135596800L, 0), at(253402300799L, 999_999_999)));
  }

  private static void addComposites(Map<String, Value> cases) {
    cases.put("keys-int", map(
        newInteger(Long.MIN_VALUE), newString("a"), newInteger(-1), newString("b"), newInteger(300), newString("c")));
    cases.put("keys-bool", map(newBoolean(false), newInteger(0), newBoolean(true), newInteger(1)));
    cases.put("keys-float", map(newFloat(0.5), newInteger(0), newFloat(2.5), newInteger(1)));
    cases.put("keys-array", map(integers("1 2"), newInteger(3)));
    cases.put("struct-map", map(
        newString("id"), newInteger(300),
        newString("note"), newNil(),
        newString("tags"), newArray(),
        newString("price"), ext(7, "EUR"),
        newString("Path"), newArray(integers("1 -1"))));
    cases.put("struct-array", integers("0 -200"));
    cases.put("open", newArray(
        newNil(), newBoolean(true), newInteger(-1), newInteger(BigInteger.TWO.pow(63)), newFloat(2.0),
        newString("a"), newBinary("a".getBytes(UTF_8)), at(1, 0), ext(7, "CNY"), ext(127, "\1"),
        map(newString("a"), newArray()), map(newInteger(1), newNil())));
  }

  private static Value integers(String decimals) {
    return newArray(Stream.of(decimals.split(" ")).map(BigInteger::new).map(ValueFactory::newInteger).toList());
  }

  private static Value floats(double... values) {
    return newArray(Arrays.stream(values).mapToObj(ValueFactory::newFloat).toList());
  }

  private static Value map(Value... keysAndValues) {
    return newMap(keysAndValues, true);
  }

  private static Value at(long seconds, int nanos) {
    return newTimestamp(Instant.ofEpochSecond(seconds, nanos));
  }

  private static Value ext(int type, String payload) {
    return newExtension((byte) type, payload.getBytes(UTF_8));
  }
}
