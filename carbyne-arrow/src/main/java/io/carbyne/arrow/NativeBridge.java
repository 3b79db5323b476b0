package io.carbyne.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.api.Carbyne;
import io.carbyne.api.CarbyneTable;
import io.carbyne.api.RowWriter;
import io.carbyne.api.Scan;
import io.carbyne.api.TableException;
import io.carbyne.api.TableSpec;
import io.carbyne.format.CarbyneException;
import io.carbyne.sdk.Query;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.Map;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * The methods that {@code cpp/src/carbyne.cpp} calls by name through JNI. Text is passed as UTF-8
 * bytes, since JNI's strings use a modified UTF-8. A long is the address of one of Arrow's C
 * structs.
 */
final class NativeBridge {
  private final Carbyne carbyne = Carbyne.create();
  private final BufferAllocator allocator;

  /** The allocator is never closed, since a program may hold a batch until the process ends. */
  NativeBridge() {
    this(new RootAllocator());
  }

  NativeBridge(BufferAllocator allocator) {
    this.allocator = allocator;
  }

  private static String text(byte[] utf8) {
    return new String(utf8, UTF_8);
  }

  AutoCloseable scan(byte[] location, byte[] options) {
    Request request = Request.of(text(options), "columns", "where", "limit", "version", "as_of");
    Scan scan = version(carbyne.openTable(text(location)), request);
    scan =
        request
            .get("where")
            .map(new JsonConditions((Query) scan)::of)
            .map(scan::where)
            .orElse(scan);
    scan = request.names("columns").map(scan::select).orElse(scan);
    return CarbyneArrow.read(request.number("limit").map(scan::limit).orElse(scan), allocator);
  }

  private static Scan version(CarbyneTable table, Request request) {
    String time = request.text("as_of").orElse(null);
    if (time == null) {
      return request.number("version").map(table::scanVersion).orElseGet(table::scan);
    } else if (request.get("version").isPresent()) {
      throw CarbyneException.invalid("Give version or as_of, but not both.");
    }
    try {
      return table.scanAsOf(OffsetDateTime.parse(time).toInstant());
    } catch (DateTimeException e) {
      throw CarbyneException.invalid(
          "as_of cannot be '%s'. Write it as in 2026-01-31T12:00:00Z.", time);
    }
  }

  void exportSchema(AutoCloseable scan, long address) throws IOException {
    Data.exportSchema(
        allocator,
        ((ArrowReader) scan).getVectorSchemaRoot().getSchema(),
        null,
        ArrowSchema.wrap(address));
  }

  /** Exports the next batch. At the end of the scan, it leaves the C struct untouched. */
  void exportNext(AutoCloseable scan, long address) throws IOException {
    ArrowReader reader = (ArrowReader) scan;
    if (reader.loadNextBatch()) {
      Data.exportVectorSchemaRoot(
          allocator, reader.getVectorSchemaRoot(), null, ArrowArray.wrap(address));
    }
  }

  void create(byte[] location, byte[] options, long schema) {
    Request request = Request.of(text(options), "partition_by", "properties");
    try (NativeRows rows = new NativeRows(allocator, schema)) {
      TableSpec spec = TableSpec.of(rows.columns());
      for (String column : request.names("partition_by").orElse(new String[0])) {
        spec = spec.partitionedBy(column);
      }
      for (Map.Entry<String, String> property : request.settings("properties").entrySet()) {
        spec = spec.property(property.getKey(), property.getValue());
      }
      carbyne.createTable(text(location), spec);
    }
  }

  AutoCloseable write(byte[] location, byte[] options) {
    Request request = Request.of(text(options), "overwrite", "label");
    CarbyneTable table = carbyne.openTable(text(location));
    if (request.isSet("overwrite") && request.get("label").isPresent()) {
      throw CarbyneException.invalid("An overwrite takes no label, since it is safe to repeat.");
    }
    return request.isSet("overwrite")
        ? table.overwrite()
        : request.text("label").map(table::append).orElseGet(table::append);
  }

  AutoCloseable importSchema(long schema) {
    return new NativeRows(allocator, schema);
  }

  void requireFit(AutoCloseable writer, AutoCloseable rows) {
    ((NativeRows) rows).requireFit((RowWriter) writer);
  }

  void add(AutoCloseable writer, AutoCloseable rows, long array, long[] offsets) {
    ((NativeRows) rows).copy(array, offsets, (RowWriter) writer);
  }

  long commit(AutoCloseable writer) {
    return ((RowWriter) writer).commit();
  }

  long delete(byte[] location, byte[] condition) {
    CarbyneTable table = carbyne.openTable(text(location));
    return table.delete(
        new JsonConditions((Query) table.scan()).of(Request.parse(text(condition))));
  }

  void close(AutoCloseable resource) throws Exception {
    resource.close();
  }

  /** The name of a failure's status, a space, and its message. */
  static byte[] describe(Throwable failure) {
    String status =
        failure instanceof TableException ours
            ? ours.reason().name()
            : failure instanceof CarbyneException ours ? ours.code().name() : null;
    return (status == null ? "INTERNAL " + failure : status + " " + failure.getMessage())
        .getBytes(UTF_8);
  }
}
