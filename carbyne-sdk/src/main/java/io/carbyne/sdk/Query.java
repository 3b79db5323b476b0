package io.carbyne.sdk;

import static io.carbyne.sdk.Failures.translating;

import io.carbyne.api.Column;
import io.carbyne.api.Row;
import io.carbyne.api.Scan;
import io.carbyne.api.Where;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.meta.Columns;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.format.vector.Vector;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Implements the public scan interface. Other modules can also read it as batches. */
public final class Query implements Scan {
  private static final long NO_LIMIT = Long.MAX_VALUE;

  private final RowSource source;
  private final Schema projection;
  private final List<Expr> conditions;
  private final long limit;

  private Query(RowSource source, Schema projection, List<Expr> conditions, long limit) {
    this.source = source;
    this.projection = projection;
    this.conditions = conditions;
    this.limit = limit;
  }

  static Query of(RowSource source) {
    return new Query(source, source.schema(), List.of(), NO_LIMIT);
  }

  public Schema projection() {
    return projection;
  }

  /** Resolves a column's name or a nested field's path, as a condition does. */
  public Field field(String path) {
    return translating(() -> new WhereTranslator(source).field(path));
  }

  @Override
  public List<Column> columns() {
    return ColumnTypes.toColumns(projection.fields());
  }

  @Override
  public Scan select(String... columns) {
    return translating(
        () -> {
          List<Field> fields =
              Stream.of(columns).map(name -> Columns.find(projection.fields(), name)).toList();
          if (Set.copyOf(fields).size() < fields.size()) {
            throw CarbyneException.invalid(
                "A column is selected twice in %s. Remove one.", List.of(columns));
          }
          return new Query(source, new Schema(fields), conditions, limit);
        });
  }

  @Override
  public Scan where(Where condition) {
    return translating(
        () -> {
          if (limit != NO_LIMIT) {
            throw CarbyneException.invalid("A condition cannot follow a limit. Call where first.");
          }
          Expr added = new WhereTranslator(source).of(condition);
          return new Query(
              source,
              projection,
              Stream.concat(conditions.stream(), Stream.of(added)).toList(),
              limit);
        });
  }

  @Override
  public Scan limit(long rows) {
    return translating(
        () -> {
          if (rows < 0) {
            throw CarbyneException.invalid("The limit cannot be %s. Give 0 or more.", rows);
          }
          return new Query(source, projection, conditions, Math.min(limit, rows));
        });
  }

  @Override
  public long count() {
    return Math.min(
        limit,
        translating(() -> source.quickCount(conditions))
            .orElseGet(
                () -> {
                  AtomicLong rows = new AtomicLong();
                  new Query(source, Schema.of(), conditions, limit)
                      .batches()
                      .forEach(batch -> rows.addAndGet(batch.rowCount()));
                  return rows.get();
                }));
  }

  @Override
  public Stream<Row> stream() {
    BatchReader batches = batches();
    return StreamSupport.stream(new RowCursor(projection, batches), false).onClose(batches::close);
  }

  /**
   * Returns exactly the scan's rows, with the limit applied. The reader closes itself at the end.
   */
  public BatchReader batches() {
    return new Limited(translating(() -> source.read(projection, conditions, limit)));
  }

  private final class Limited implements BatchReader {
    private final BatchReader all;
    private long left = limit;
    private boolean closed;

    Limited(BatchReader all) {
      this.all = all;
    }

    @Override
    public @Nullable Batch next() {
      if (closed && left > 0) {
        throw new IllegalStateException(
            "The scan failed or was closed before its end. Start another.");
      }
      Batch batch = left == 0 ? null : read();
      if (batch == null) {
        left = 0;
        close();
        return null;
      }
      int rows = (int) Math.min(left, batch.rowCount());
      left -= rows;
      return rows == batch.rowCount() ? batch : head(batch, rows);
    }

    /**
     * Reads a batch, and closes the reader on failure. A failed reader has already advanced, so
     * reading again would skip rows.
     */
    private @Nullable Batch read() {
      try {
        return translating(() -> Optional.ofNullable(all.next())).orElse(null);
      } catch (Throwable failure) {
        try {
          close();
        } catch (RuntimeException e) {
          failure.addSuppressed(e);
        }
        throw failure;
      }
    }

    private Batch head(Batch batch, int rows) {
      List<Vector> columns = Batch.newColumns(projection);
      for (int i = 0; i < columns.size(); i++) {
        columns.get(i).appendRange(batch.column(i), 0, rows);
      }
      return new Batch(columns, rows);
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        Failures.run(all::close);
      }
    }
  }
}
