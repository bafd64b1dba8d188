import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import java.io.IOException;
import java.util.function.BiConsumer;
import org.msgpack.jackson.dataformat.MessagePackMapper;
import timing.Standard;

/** A library bound to a workload. Only generated classes have a builder. */
record Codec<T>(
    Step<byte[], T> decode, Step<T, byte[]> encode, BiConsumer<T, Fields> read, Builder<?, T> builder) {

  interface Step<A, B> {
    B apply(A input) throws IOException;
  }

  /** Builds generated messages from plain objects, which the plain codec decodes from JSON. */
  record Builder<P, T>(Codec<P> plain, Step<P, T> build) {}

  static Codec<?> bind(String library, String workload) {
    ObjectMapper mapper = library.equals("jackson-msgpack") ? new MessagePackMapper() : new ObjectMapper();
    mapper.setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
    boolean generated = library.equals("protobuf-java");
    if (workload.equals("order")) {
      var plain = jackson(mapper, Plain.Order.class, Plain.Order::read);
      return generated ? protobuf(Standard.Order.parser(), Generated::read, plain, Generated::build) : plain;
    }
    var plain = jackson(mapper, Plain.Users.class, Plain.Users::read);
    return generated ? protobuf(Standard.Users.parser(), Generated::read, plain, Generated::build) : plain;
  }

  private static <T> Codec<T> jackson(ObjectMapper mapper, Class<T> type, BiConsumer<T, Fields> read) {
    return new Codec<T>(mapper.readerFor(type)::readValue, mapper.writerFor(type)::writeValueAsBytes, read, null);
  }

  private static <P, T extends MessageLite> Codec<T> protobuf(
      Parser<T> parser, BiConsumer<T, Fields> read, Codec<P> plain, Step<P, T> build) {
    return new Codec<T>(parser::parseFrom, MessageLite::toByteArray, read, new Builder<>(plain, build));
  }
}
