import com.google.protobuf.ByteString;
import com.google.protobuf.Duration;
import com.google.protobuf.StringValue;
import com.google.protobuf.Timestamp;
import com.google.protobuf.UnknownFieldSet;
import interop.SampleOuterClass.Int64List;
import interop.SampleOuterClass.Item;
import interop.SampleOuterClass.NullableInt64;
import interop.SampleOuterClass.NullableItem;
import interop.SampleOuterClass.Sample;
import interop.SampleOuterClass.StringInt64Map;
import interop.SampleOuterClass.StringValueMap;
import interop.SampleOuterClass.Value;
import interop.SampleOuterClass.ValueList;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Protobuf through Google's library, with the values of proto_test.go. */
final class ProtoCases implements Format<Sample> {
  @Override
  public byte[] encode(Sample value) {
    return value.toByteArray();
  }

  @Override
  public Sample decode(byte[] data) throws IOException {
    return Sample.parseFrom(data);
  }

  @Override
  public byte[] encodeStream(Collection<Sample> values) throws IOException {
    var stream = new ByteArrayOutputStream();
    for (Sample value : values) {
      value.writeDelimitedTo(stream);
    }
    return stream.toByteArray();
  }

  @Override
  public List<Sample> decodeStream(byte[] data) throws IOException {
    var stream = new ByteArrayInputStream(data);
    var values = new ArrayList<Sample>();
    while (stream.available() > 0) {
      values.add(Sample.parseDelimitedFrom(stream));
    }
    return values;
  }

  /** Generated code compares floats by their bits, and unknown fields too. */
  @Override
  public boolean same(Sample got, Sample want) {
    return got.equals(want);
  }

  @Override
  public Map<String, Sample> cases() {
    var cases = new HashMap<String, Sample>();
    cases.put("empty", sample().build());
    cases.put("highest", highest());
    cases.put("lowest", lowest());
    cases.put("floats", sample().setF32(-0.0f).setF64(-0.0)
        .addAllReals(List.of(0.0, -0.0, 0.1, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN))
        .build());
    cases.put("bytes", sample().setText("aé中😀\0").setBlob(hex("00ff"))
        .setRaw(ByteString.copyFromUtf8("{\"a\":1}")).setDigest(hex("01020300"))
        .addTexts("").addTexts("中".repeat(6000)).addBlobs(hex("")).addBlobs(hex("80")).build());
    cases.put("messages", sample().setItem(item("a")).setNext(sample().setNext(sample()))
        .setGenerated(StringValue.of("b")).addItems(item("")).addItems(item("c"))
        .addRefs(item("d")).addRefs(item("")).setPart(item(""))
        .setAt(at(-1, 500_000_000)).setTook(took(-1, -500_000_000)).build());
    cases.put("present-zeros", sample().setOptInt(0).setOptText("").setCode(0).setAt(at(0, 0))
        .setNullText("").setNullReal(0).setNullTime(at(0, 0)).build());
    cases.put("present-values", sample().setOptInt(-1).setOptText("a").setCode(2)
        .setNullText("b").setNullReal(0.5).build());
    cases.put("lists", sample()
        .addAllInts(List.of(0L, 127L, 128L, 16383L, 16384L, -1L, Long.MAX_VALUE, Long.MIN_VALUE))
        .addAllDeltas(List.of(0, -1, 63, -64, 64, -65)).addAllColorsValue(List.of(0, 7, -1))
        .addAllUnpacked(List.of(0L, -1L, 300L)).build());
    cases.put("maps", sample().putByName("", 0).putByName("中", -1).putById(0, item("")).putById(-1, item("a"))
        .putByFlag(false, "").putByFlag(true, "b").build());
    cases.put("open", open());
    cases.put("wrappers", wrappers());
    cases.put("unknown", sample().setFlag(true)
        .setUnknownFields(UnknownFieldSet.newBuilder().mergeVarintField(100, 7).build()).build());
    return cases;
  }

  /** Java holds the highest unsigned number as -1. */
  private static Sample highest() {
    return sample().setFlag(true).setF32(Float.MAX_VALUE).setF64(Double.MAX_VALUE)
        .setI(Long.MAX_VALUE).setI8(127).setI16(32767).setI32(Integer.MAX_VALUE).setI64(Long.MAX_VALUE)
        .setU(-1).setU8(255).setU16(65535).setU32(-1).setU64(-1)
        .setZ32(Integer.MAX_VALUE).setZ64(Long.MAX_VALUE).setX32(-1).setX64(-1)
        .setSx32(Integer.MAX_VALUE).setSx64(Long.MAX_VALUE)
        .setColorValue(Integer.MAX_VALUE).setSerial(Long.MAX_VALUE)
        .setAt(at(253402300799L, 999_999_999)).setTook(took(9223372036L, 854_775_807)).setLast(1).build();
  }

  private static Sample lowest() {
    return sample().setF32(Float.MIN_VALUE).setF64(Double.MIN_VALUE)
        .setI(Long.MIN_VALUE).setI8(-128).setI16(-32768).setI32(Integer.MIN_VALUE).setI64(Long.MIN_VALUE)
        .setZ32(Integer.MIN_VALUE).setZ64(Long.MIN_VALUE).setSx32(Integer.MIN_VALUE).setSx64(Long.MIN_VALUE)
        .setColorValue(Integer.MIN_VALUE).setSerial(Long.MIN_VALUE)
        .setAt(at(-62135596800L, 1)).setTook(took(-9223372036L, -854_775_808)).build();
  }

  private static Sample open() {
    var list = ValueList.newBuilder()
        .addValues(value())
        .addValues(value().setBoolValue(false))
        .addValues(value().setStringValue(""))
        .addValues(value().setDoubleValue(0.5))
        .addValues(value().setIntValue(Long.MIN_VALUE))
        .addValues(value().setUintValue(-1))
        .addValues(value().setNumberValue("1e400"))
        .addValues(value().setBytesValue(hex("ff")))
        .addValues(value().setListValue(ValueList.newBuilder()))
        .addValues(value().setListValue(ValueList.newBuilder().setNull(true)))
        .addValues(value().setObjectValue(StringValueMap.newBuilder().putValues("a", value().build())));
    return sample().setOpen(value().setListValue(list))
        .setNumber(value().setNumberValue("0.10000000000000000000001")).build();
  }

  private static Sample wrappers() {
    return sample()
        .addGrid(Int64List.newBuilder().addValues(1).addValues(-1))
        .addGrid(Int64List.newBuilder())
        .addGrid(Int64List.newBuilder().setNull(true))
        .addHoles(NullableInt64.newBuilder())
        .addHoles(NullableInt64.newBuilder().setValue(0))
        .addSparse(NullableItem.newBuilder())
        .addSparse(NullableItem.newBuilder().setValue(item("")))
        .putTables("full", StringInt64Map.newBuilder().putValues("a", 1).build())
        .putTables("empty", StringInt64Map.getDefaultInstance())
        .putTables("nil", StringInt64Map.newBuilder().setNull(true).build())
        .build();
  }

  private static Sample.Builder sample() {
    return Sample.newBuilder();
  }

  private static Value.Builder value() {
    return Value.newBuilder();
  }

  private static Item item(String name) {
    return Item.newBuilder().setName(name).build();
  }

  private static Timestamp at(long seconds, int nanos) {
    return Timestamp.newBuilder().setSeconds(seconds).setNanos(nanos).build();
  }

  private static Duration took(long seconds, int nanos) {
    return Duration.newBuilder().setSeconds(seconds).setNanos(nanos).build();
  }

  private static ByteString hex(String digits) {
    return ByteString.fromHex(digits);
  }
}
