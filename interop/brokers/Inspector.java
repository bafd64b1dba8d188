import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Looks into a cluster with Kafka's own client: a command on each line, and a reply to each. */
public final class Inspector {
  private final Map<String, Object> config;
  private final Admin admin;
  private final KafkaConsumer<byte[], byte[]> consumer;

  private Inspector(String address) {
    config = Map.of("bootstrap.servers", address, "allow.auto.create.topics", false);
    admin = Admin.create(config);
    consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  public static void main(String[] args) throws Exception {
    var inspector = new Inspector(args[0]);
    var commands = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = commands.readLine()) != null; ) {
      try {
        System.out.println("ok " + inspector.answer(line.split(" ")));
      } catch (Exception e) {
        System.out.println(e);
      }
    }
  }

  private Object answer(String[] words) throws Exception {
    return switch (words[0]) {
      case "topics" -> String.join(" ",
          new TreeSet<>(admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get()));
      case "groups" -> admin.listGroups().all().get().size();
      case "create" -> create(words[1]);
      case "records" -> records(words[1]);
      case "setting" -> setting(words[1], words[2]);
      case "meddle" -> {
        try (var producer = newProducer()) {
          yield meddle(producer, words[1]);
        }
      }
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  /** One that stayed open would refresh its metadata, and so create a deleted topic again. */
  private KafkaProducer<byte[], byte[]> newProducer() {
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Makes a topic with one record. */
  private long create(String topic) throws Exception {
    admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    try (var producer = newProducer()) {
      return producer.send(new ProducerRecord<>(topic, new byte[1])).get().offset();
    }
  }

  private long records(String topic) {
    var partition = List.of(new TopicPartition(topic, 0));
    return consumer.endOffsets(partition).get(partition.get(0))
        - consumer.beginningOffsets(partition).get(partition.get(0));
  }

  private String setting(String topic, String name) throws Exception {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return admin.describeConfigs(List.of(resource)).all().get().get(resource).get(name).value();
  }

  /**
   * Follows some of the newest records with a copy and with a damaged copy, until one such pair
   * lies before the record that closes its slice. A pair that comes later is not counted, or not
   * as a duplicate, and on a busy machine most do.
   */
  private int meddle(KafkaProducer<byte[], byte[]> producer, String topic) throws Exception {
    var partition = List.of(new TopicPartition(topic, 0));
    consumer.assign(partition);
    consumer.seekToEnd(partition);
    Iterable<Header> mark = List.of(new RecordHeader("meddler", null));
    var closed = new HashSet<Integer>();
    int copies = 0;
    int returned = 0;
    for (long end = System.nanoTime() + 60_000_000_000L; System.nanoTime() < end; ) {
      ConsumerRecord<byte[], byte[]> newest = null;
      for (var record : consumer.poll(Duration.ofMillis(200))) {
        var key = ByteBuffer.wrap(record.key());
        int slice = key.getInt();
        if (key.getInt() == -1) {
          closed.add(slice);
          newest = null;
        } else if (record.headers().lastHeader("meddler") == null) {
          newest = record;
        } else if (++returned % 2 == 0 && !closed.contains(slice)) {
          consumer.unsubscribe();
          return copies;
        }
      }
      if (newest != null && returned == 2 * copies) {
        byte[] damaged = newest.value().clone();
        damaged[damaged.length / 2] ^= 1;
        producer.send(new ProducerRecord<>(topic, 0, newest.key(), newest.value(), mark));
        producer.send(new ProducerRecord<>(topic, 0, newest.key(), damaged, mark));
        producer.flush();
        copies++;
      }
    }
    throw new TimeoutException("none of " + copies + " pairs came in time");
  }
}
