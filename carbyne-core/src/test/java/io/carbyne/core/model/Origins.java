package io.carbyne.core.model;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.model.StreamBatch.Position;
import io.carbyne.core.testing.FaultyStorage;
import io.carbyne.core.txn.RowChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The tables that simulations start from. Each is built once, and then copied. */
final class Origins {
  private static final int CHECKPOINT_INTERVAL = 50;

  private final Tally tally;
  private final Map<Shape, Model> built = new HashMap<>();
  private final List<Model> emptyTables = new ArrayList<>();

  /**
   * What a table has besides its rows.
   *
   * @param checkpoint which checkpoint is due a few commits later, or 0 for a young table
   */
  private record Shape(
      boolean derivedData,
      boolean deferred,
      boolean extraColumn,
      boolean stream,
      boolean keyed,
      boolean tagged,
      int checkpoint) {}

  Origins(Tally tally) {
    this.tally = tally;
  }

  Model draw(Random random, Workload workload) {
    // At the second checkpoint the log begins to nest. The third is the first that thins an older
    // one.
    int checkpoint = Kind.pick(random, List.of(0, 0, 0, 0, 1, 2, 2, 3));
    boolean aboutDerivedData = workload == Workload.DERIVED_DATA;
    Shape shape =
        new Shape(
            random.nextInt(5) < (aboutDerivedData ? 3 : 1),
            aboutDerivedData && random.nextBoolean(),
            workload == Workload.COLUMNS && random.nextBoolean(),
            workload == Workload.STREAMS,
            workload == Workload.KEYS && random.nextInt(4) > 0,
            workload == Workload.TAGS && random.nextInt(3) > 0,
            checkpoint);
    return built.computeIfAbsent(shape, this::build).copy();
  }

  private Model build(Shape shape) {
    List<Operation> operations = new ArrayList<>();
    operations.add(Loads.append(Row.between(0, 8)));
    if (shape.derivedData) {
      operations.add(Statements.createIndex("lookup", shape.deferred));
      operations.add(Statements.createPreAggregate(false));
    }
    if (shape.keyed) {
      operations.add(Statements.addKey());
    }
    if (shape.tagged) {
      operations.add(Tagging.create(Tagging.NAMES.get(0), 0));
    }
    if (shape.extraColumn) {
      operations.add(Statements.addColumn(7L));
    }
    if (shape.stream) {
      operations.add(Statements.startStream());
      operations.add(new StreamBatch(true, Position.NEXT, Row.between(8, 14)));
    } else {
      operations.add(Loads.append(Row.between(8, 14)));
    }
    operations.add(new RangeChange(RowChange.Kind.DELETE, 7, 8, List.of()));
    Model model = emptyTable(shape.checkpoint * CHECKPOINT_INTERVAL - 2 - operations.size());
    operations.forEach(operation -> runAlone(operation, model));
    return model;
  }

  /** A table that has taken labels until it has reached a version. */
  private Model emptyTable(int version) {
    if (emptyTables.isEmpty()) {
      emptyTables.add(new Model(tally));
      runAlone(Lifecycle.create(List.of()), emptyTables.get(0));
    }
    while (emptyTables.size() <= version) {
      Model next = emptyTables.get(emptyTables.size() - 1).copy();
      runAlone(Loads.labelled("day " + emptyTables.size(), List.of()), next);
      emptyTables.add(next);
    }
    return emptyTables.get(Math.max(0, version)).copy();
  }

  /** Runs an operation with no rival and no fault. */
  static void runAlone(Operation operation, Model model) {
    FaultyStorage.Hook followed = (method, path, real) -> model.call(operation, method, path, real);
    operation.run(new Tables().at(new FaultyStorage(model.store(), followed)), model);
  }
}
