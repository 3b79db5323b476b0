package io.carbyne.core.connect;

import io.carbyne.core.exec.ColumnPaths;
import io.carbyne.core.exec.Projector;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.FilterDerivation;
import io.carbyne.core.proto.SplitProto;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.storage.Storage;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The part of a plan that one task runs. An engine brings it to a worker with {@link #encode}, or
 * with Java's serialization, which carries the storage and the engine's own objects too.
 */
public final class Split implements Serializable {
  private static final long serialVersionUID = 1;

  private final SplitWork work;

  Split(SplitWork work) {
    this.work = work;
  }

  /** The form that an engine may keep in its checkpoints, which later releases can read. */
  public byte[] encode() {
    return work.encode().toByteArray();
  }

  /** The storage is that of the table's folder, as the worker reaches it. */
  public static Split decode(byte[] bytes, Storage storage) {
    return new Split(
        SplitWork.decode(Messages.parse(SplitProto.parser(), bytes, "a split"), storage));
  }

  /**
   * Leaves out rows that fail some conditions which came after planning, such as a join's keys, as
   * far as the split can. The engine must still apply them, and the plan must have no limit.
   */
  public Split where(List<Expr> conditions) {
    if (!(work instanceof SplitWork.Rows rows)) {
      return this;
    }
    FilterDerivation filters = new FilterDerivation(rows.split().projection());
    return new Split(
        new SplitWork.Rows(
            rows.split()
                .where(
                    Filter.and(
                        conditions.stream()
                            .flatMap(condition -> filters.of(condition).stream())
                            .toList()))));
  }

  /** Reads the plan's output. */
  public SplitReader open() {
    return new SplitReader(work, UnaryOperator.identity());
  }

  /**
   * Reads expressions over the plan's output, none of which may fail. A scan's slots are field ids.
   */
  public SplitReader open(List<Expr> outputs) {
    if (!(work instanceof SplitWork.Rows rows)) {
      return new SplitReader(work, new Projector(outputs, work.output())::apply);
    }
    List<Expr.Column> columns = outputs.stream().flatMap(Expr::columns).distinct().toList();
    ColumnPaths paths = new ColumnPaths(rows.split().projection(), columns);
    Projector projector = new Projector(outputs, columns);
    return new SplitReader(
        new SplitWork.Rows(rows.split().select(paths.projection())),
        batch -> projector.apply(paths.of(batch)));
  }
}
