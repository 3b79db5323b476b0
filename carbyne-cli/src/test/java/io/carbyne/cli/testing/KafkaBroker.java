package io.carbyne.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A real broker in this process, on loopback. */
public final class KafkaBroker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final String address = HOST + ":" + freePort();
  private final KafkaConfig config;
  private final KafkaProducer<String, String> producer;
  private KafkaRaftServer server;

  /** The folder must be new or empty. */
  public KafkaBroker(Path folder) throws Exception {
    String controller =
        Stream.generate(() -> HOST + ":" + freePort())
            .filter(other -> !other.equals(address))
            .findFirst()
            .orElseThrow();
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "process.roles",
            "broker,controller",
            "node.id",
            "1",
            "controller.quorum.voters",
            "1@" + controller,
            "controller.listener.names",
            "CONTROLLER",
            "listeners",
            "PLAINTEXT://" + address + ",CONTROLLER://" + controller,
            "log.dirs",
            folder.toString(),
            "offsets.topic.replication.factor",
            "1",
            "log.cleaner.dedupe.buffer.size",
            "2097152"));
    settings.put("transaction.state.log.replication.factor", "1");
    settings.put("transaction.state.log.min.isr", "1");
    settings.put("transaction.state.log.num.partitions", "1");
    config = KafkaConfig.fromProps(settings);
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
        .setNodeId(1)
        .setClusterId(Uuid.randomUuid().toString())
        .setControllerListenerName("CONTROLLER")
        .setDirectories(List.of(folder.toString()))
        .setMetadataLogDirectory(folder.toString())
        .run();
    server = started();
    // With several requests under way, a new partition may refuse the first and take the second,
    // and then refuse the first for ever as out of order.
    producer =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers",
                address,
                "batch.size",
                1 << 18,
                "max.in.flight.requests.per.connection",
                1),
            new StringSerializer(),
            new StringSerializer());
  }

  private static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private KafkaRaftServer started() {
    KafkaRaftServer started = new KafkaRaftServer(config, Time.SYSTEM);
    started.startup();
    return started;
  }

  public String address() {
    return address;
  }

  public void createTopic(String name, int partitions)
      throws ExecutionException, InterruptedException {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
      admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all().get();
    }
  }

  public void deleteTopic(String name) throws ExecutionException, InterruptedException {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
      admin.deleteTopics(List.of(name)).all().get();
    }
  }

  /** A producer whose transaction holds one message and is still open. */
  public KafkaProducer<String, String> sendInTransaction(String topic, String message)
      throws ExecutionException, InterruptedException {
    KafkaProducer<String, String> transactional =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", address, "transactional.id", Uuid.randomUuid().toString()),
            new StringSerializer(),
            new StringSerializer());
    transactional.initTransactions();
    transactional.beginTransaction();
    transactional.send(new ProducerRecord<>(topic, 0, null, message)).get();
    return transactional;
  }

  /** Returns once the broker has them all. They go to the topic's partitions in turn. */
  public void send(String topic, Stream<String> messages)
      throws ExecutionException, InterruptedException {
    int partitions = producer.partitionsFor(topic).size();
    Deque<Future<RecordMetadata>> unconfirmed = new ArrayDeque<>();
    Iterator<String> each = messages.iterator();
    for (long count = 0; each.hasNext(); count++) {
      unconfirmed.add(
          producer.send(
              new ProducerRecord<>(topic, (int) (count % partitions), null, each.next())));
      while (unconfirmed.size() > (each.hasNext() ? 100_000 : 0)) {
        unconfirmed.remove().get();
      }
    }
  }

  public void restart() {
    stop();
    server = started();
  }

  private void stop() {
    server.shutdown();
    server.awaitShutdown();
  }

  @Override
  public void close() {
    producer.close();
    stop();
  }
}
