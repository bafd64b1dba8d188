import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Looks into a cluster with Kafka's own client: a command on each line, and a reply to each. */
public final class Inspector {
  private final Admin admin;
  private final KafkaProducer<byte[], byte[]> producer;
  private final KafkaConsumer<byte[], byte[]> consumer;

  private Inspector(String address) {
    Map<String, Object> config = Map.of("bootstrap.servers", address);
    admin = Admin.create(config);
    producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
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
      case "meddle" -> meddle(words[1]);
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  /** Makes a topic with one record. */
  private long create(String topic) throws Exception {
    admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    return producer.send(new ProducerRecord<>(topic, new byte[1])).get().offset();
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

  /** For three seconds, follows some of the newest records with a copy and with a damaged copy. */
  private int meddle(String topic) {
    var partition = List.of(new TopicPartition(topic, 0));
    consumer.assign(partition);
    int copies = 0;
    for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() < end; ) {
      consumer.seekToEnd(partition);
      var records = consumer.poll(Duration.ofMillis(200)).iterator();
      if (records.hasNext()) {
        var record = records.next();
        byte[] damaged = record.value().clone();
        damaged[damaged.length / 2] ^= 1;
        producer.send(new ProducerRecord<>(topic, record.key(), record.value()));
        producer.send(new ProducerRecord<>(topic, record.key(), damaged));
        producer.flush();
        copies++;
      }
    }
    consumer.unsubscribe();
    return copies;
  }
}
