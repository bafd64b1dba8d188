import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A library, and the values that it exchanges with Go, by name. */
interface Format<T> {
  Map<String, T> cases();

  byte[] encode(T value) throws IOException;

  T decode(byte[] data) throws IOException;

  byte[] encodeStream(Collection<T> values) throws IOException;

  List<T> decodeStream(byte[] data) throws IOException;

  boolean same(T got, T want) throws IOException;
}
