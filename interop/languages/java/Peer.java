import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Checks the files that Go wrote, and writes Java's own: Peer proto|msgpack FROM_GO TO_GO. */
final class Peer<T> {
  private static final String STREAM = "stream";

  private final Format<T> format;
  private final Map<String, T> cases;

  private Peer(Format<T> format) {
    this.format = format;
    this.cases = new TreeMap<>(format.cases());
  }

  public static void main(String[] args) throws IOException {
    Peer<?> peer =
        switch (args.length == 3 ? args[0] : "") {
          case "proto" -> new Peer<>(new ProtoCases());
          case "msgpack" -> new Peer<>(new MsgpackCases());
          default -> throw new IllegalArgumentException("usage: Peer proto|msgpack FROM_GO TO_GO");
        };
    peer.write(Path.of(args[2]));
    System.exit(peer.check(Path.of(args[1])) ? 0 : 1);
  }

  private void write(Path dir) throws IOException {
    for (var entry : cases.entrySet()) {
      Files.write(dir.resolve(entry.getKey()), format.encode(entry.getValue()));
    }
    Files.write(dir.resolve(STREAM), format.encodeStream(cases.values()));
  }

  private boolean check(Path dir) throws IOException {
    List<T> stream = format.decodeStream(Files.readAllBytes(dir.resolve(STREAM)));
    if (stream.size() != cases.size()) {
      System.err.printf("the stream has %d values, want %d%n", stream.size(), cases.size());
      return false;
    }
    boolean ok = true;
    Iterator<T> streamed = stream.iterator();
    for (var entry : cases.entrySet()) {
      String name = entry.getKey();
      ok &= expect(name, format.decode(Files.readAllBytes(dir.resolve(name))), entry.getValue());
      ok &= expect(name + " in the stream", streamed.next(), entry.getValue());
    }
    return ok;
  }

  private boolean expect(String name, T got, T want) throws IOException {
    boolean same = format.same(got, want);
    if (!same) {
      System.err.printf("%s: got %.2000s, want %.2000s%n", name, got, want);
    }
    return same;
  }
}
