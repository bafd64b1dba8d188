import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A library and the messages of one workload. */
final class Work<T> {
  private final Codec<T> codec;
  private final String base;
  private final List<byte[]> wire;
  private final List<T> values = new ArrayList<>();
  private final Source<T> source;

  // Every result is stored where it outlives the loop, so the compiler has to make it.
  private final Fields fieldSum = new Fields(null);
  private final Object[] results = new Object[1];

  /** Makes a new copy of the value with the given index. */
  private interface Source<T> {
    T make(int index) throws IOException;
  }

  Work(Codec<T> codec, String base, String format) throws IOException {
    this.codec = codec;
    this.base = base;
    this.wire = readMessages(format);
    this.source = codec.builder() == null ? this::decode : building(codec.builder());
    for (int i = 0; i < wire.size(); i++) {
      values.add(source.make(i));
    }
  }

  private <P> Source<T> building(Codec.Builder<P, T> builder) throws IOException {
    List<P> plain = new ArrayList<>();
    for (byte[] data : readMessages("json")) {
      plain.add(builder.plain().decode().apply(data));
    }
    return i -> builder.build().apply(plain.get(i));
  }

  long check() throws IOException {
    ObjectMapper json = new ObjectMapper();
    writeMessages(
        "read",
        i -> {
          List<Object> fields = new ArrayList<>();
          read(i, new Fields(fields));
          return json.writeValueAsBytes(fields);
        });
    writeMessages("written", this::encode);
    return wire.size();
  }

  long repeat(String operation, long nanoseconds) throws IOException {
    Source<?> step =
        switch (operation) {
          case "decode" -> this::decode;
          case "decode+read" -> i -> read(i, fieldSum);
          case "encode" -> this::encode;
          case "build+encode" -> i -> codec.encode().apply(source.make(i));
          default -> throw new IllegalArgumentException("no operation " + operation);
        };
    long count = 0;
    for (long start = System.nanoTime(); count == 0 || System.nanoTime() - start < nanoseconds; ) {
      for (int i = 0; i < wire.size(); i++, count++) {
        results[0] = step.make(i);
        VarHandle.releaseFence(); // or all stores but the last could be dropped
      }
    }
    return count;
  }

  private T decode(int i) throws IOException {
    return codec.decode().apply(wire.get(i));
  }

  private T read(int i, Fields fields) throws IOException {
    T value = decode(i);
    codec.read().accept(value, fields);
    return value;
  }

  private byte[] encode(int i) throws IOException {
    return codec.encode().apply(values.get(i));
  }

  private List<byte[]> readMessages(String extension) throws IOException {
    List<byte[]> messages = new ArrayList<>();
    ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(Path.of(base + "." + extension)));
    while (file.hasRemaining()) {
      byte[] data = new byte[file.getInt()];
      file.get(data);
      messages.add(data);
    }
    return messages;
  }

  private void writeMessages(String extension, Source<byte[]> messages) throws IOException {
    try (var file = new DataOutputStream(Files.newOutputStream(Path.of(base + "." + extension)))) {
      for (int i = 0; i < wire.size(); i++) {
        byte[] data = messages.make(i);
        file.writeInt(data.length);
        file.write(data);
      }
    }
  }
}
