package io.carbyne.hbase.client;

import com.google.protobuf.ServiceException;
import io.carbyne.hbase.TagStoreException;
import io.carbyne.hbase.endpoint.Protocol;
import io.carbyne.hbase.stored.Binary;
import io.carbyne.hbase.stored.Keys;
import io.carbyne.hbase.stored.Partitioning;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.exceptions.UnknownProtocolException;
import org.apache.hadoop.hbase.security.AccessDeniedException;

/** An open store: its tables, its endpoint, and the threads that call many regions at once. */
public final class Store implements AutoCloseable {
  private static final int MAX_THREADS = 64;

  private final Connection connection;
  private final StoreTables tables;
  private final Partitioning partitioning;
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          MAX_THREADS,
          MAX_THREADS,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(),
          Store::daemon);

  /** A function of one item that may throw {@link IOException}. */
  public interface Job<T, R> {
    R run(T item) throws IOException;
  }

  private Store(Connection connection, StoreTables tables, Partitioning partitioning) {
    this.connection = connection;
    this.tables = tables;
    this.partitioning = partitioning;
    threads.allowCoreThreadTimeOut(true);
  }

  public static Store open(Connection connection, String name) throws IOException {
    StoreTables tables = StoreTables.of(name);
    try {
      return new Store(connection, tables, tables.partitioning(connection));
    } catch (AccessDeniedException e) {
      // HBase shows a table's descriptor only to those who may alter the table.
      byte[] reply = call(connection, tables, 0, Protocol.Method.DESCRIBE, new byte[0]);
      return new Store(
          connection, tables, new Partitioning(Binary.decode(reply, DataInputStream::readInt)));
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "carbyne-tags");
    thread.setDaemon(true);
    return thread;
  }

  public Connection connection() {
    return connection;
  }

  public StoreTables tables() {
    return tables;
  }

  public Partitioning partitioning() {
    return partitioning;
  }

  public List<Integer> partitions() {
    return IntStream.range(0, partitioning.count()).boxed().toList();
  }

  public Table index() throws IOException {
    return connection.getTable(tables.index());
  }

  public Table forward() throws IOException {
    return connection.getTable(tables.forward());
  }

  /** Calls the endpoint of the region that currently holds a partition. */
  <T> byte[] call(int partition, Protocol.Method method, T request, Binary.Encoder<T> encoder)
      throws IOException {
    Binary.Encoder<T> withCount =
        (value, out) -> {
          out.writeInt(partitioning.count());
          encoder.write(value, out);
        };
    return call(connection, tables, partition, method, Binary.encode(request, withCount));
  }

  private static byte[] call(
      Connection connection,
      StoreTables tables,
      int partition,
      Protocol.Method method,
      byte[] request)
      throws IOException {
    try (Table index = connection.getTable(tables.index())) {
      return Protocol.unwrap(
          index
              .coprocessorService(Keys.prefix(partition))
              .callBlockingMethod(
                  method.descriptor(), null, Protocol.wrap(request), Protocol.prototype()));
    } catch (ServiceException e) {
      if (e.getCause() instanceof UnknownProtocolException) {
        throw new TagStoreException(
            ("A region server has not loaded the coprocessor of %s, or has an older one; its log says"
                    + " why. Sync with --coprocessor-jar and a new path, or put the jar back and then"
                    + " disable and enable the table.")
                .formatted(tables.index()));
      }
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }

  public <T, R> List<R> inParallel(Collection<T> items, Job<T, R> job) throws IOException {
    List<Future<R>> running = items.stream().map(item -> start(() -> job.run(item))).toList();
    List<R> results = new ArrayList<>();
    try {
      for (Future<R> each : running) {
        results.add(await(each));
      }
    } finally {
      running.forEach(each -> each.cancel(false));
    }
    return results;
  }

  <R> Future<R> start(Callable<R> work) {
    return threads.submit(work);
  }

  static <R> R await(Future<R> work) throws IOException {
    try {
      return work.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for HBase");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    }
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
