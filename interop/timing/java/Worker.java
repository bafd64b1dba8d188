import com.fasterxml.jackson.databind.cfg.PackageVersion;
import com.google.protobuf.RuntimeVersion;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.msgpack.jackson.dataformat.MessagePackMapper;

/** Runs one library as ../process.go describes: Worker LIBRARY FORMAT DIR. */
final class Worker {
  private Worker() {}

  public static void main(String[] args) throws IOException {
    String library = args[0];
    System.out.printf("%s, %s %s%n", version(library), System.getProperty("java.vm.name"), Runtime.version());
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    String workload = "";
    Work<?> work = null;
    for (String line; (line = requests.readLine()) != null; ) {
      String[] words = line.split(" ");
      if (!words[0].equals(workload)) {
        workload = words[0];
        work = new Work<>(Codec.bind(library, workload), Path.of(args[2], workload).toString(), args[1]);
        System.gc(); // so that no window pays for moving the inputs
      }
      long before = compiler.getTotalCompilationTime();
      long count = words[1].equals("check") ? work.check() : work.repeat(words[1], Long.parseLong(words[2]));
      System.out.println(count + " " + (compiler.getTotalCompilationTime() - before));
    }
  }

  private static String version(String library) {
    return switch (library) {
      case "jackson" -> PackageVersion.VERSION.toString();
      case "jackson-msgpack" ->
          MessagePackMapper.class.getPackage().getImplementationVersion() + " on Jackson " + PackageVersion.VERSION;
      case "protobuf-java" -> RuntimeVersion.MAJOR + "." + RuntimeVersion.MINOR + "." + RuntimeVersion.PATCH;
      default -> throw new IllegalArgumentException("no library " + library);
    };
  }
}
