package io.carbyne.core.model;

import static io.carbyne.core.model.Tally.Outcome.CHANGED_NOTHING;
import static io.carbyne.core.model.Tally.Outcome.COMMITTED;
import static io.carbyne.core.model.Tally.Outcome.LOST_ITS_TABLE;
import static io.carbyne.core.model.Tally.Outcome.REFUSED;

import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.model.StreamBatch.Position;
import io.carbyne.core.model.Tally.Outcome;
import io.carbyne.core.txn.RowChange;
import io.carbyne.format.filter.Filter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** The kinds of operation, each with the outcomes that it must be seen to have. */
enum Kind {
  APPEND(COMMITTED, LOST_ITS_TABLE),
  LABELLED_LOAD(COMMITTED, CHANGED_NOTHING),
  APPLICATION_LOAD(COMMITTED, CHANGED_NOTHING),
  EVOLVING_LOAD(COMMITTED),
  OVERWRITE_PARTITIONS(COMMITTED),
  OVERWRITE_FROM_ITSELF(COMMITTED),
  DELETE(COMMITTED, CHANGED_NOTHING),
  UPDATE(COMMITTED, CHANGED_NOTHING),
  MERGE(COMMITTED),
  UPSERT(COMMITTED),
  ADD_KEY(COMMITTED),
  TRUNCATE(COMMITTED),
  DROP_PARTITION(COMMITTED),
  RESTORE(COMMITTED, REFUSED),
  ADD_COLUMN(COMMITTED),
  RENAME_COLUMN(COMMITTED),
  DROP_COLUMN(COMMITTED),
  WIDEN_COLUMN(COMMITTED),
  CREATE_INDEX(COMMITTED, REFUSED),
  CREATE_PRE_AGGREGATE(COMMITTED, REFUSED),
  REBUILD_DATA_MAP(COMMITTED, CHANGED_NOTHING),
  DROP_DATA_MAP(COMMITTED),
  START_STREAM(COMMITTED),
  STOP_STREAMS(COMMITTED),
  DROP_STREAM(COMMITTED),
  NAMED_BATCH(COMMITTED, CHANGED_NOTHING, REFUSED),
  UNNAMED_BATCH(COMMITTED, CHANGED_NOTHING, REFUSED),
  HAND_OFF(COMMITTED),
  COMPACT(COMMITTED),
  OPTIMIZE(COMMITTED, CHANGED_NOTHING),
  OPTIMIZE_PARTITION(COMMITTED),
  PURGE(COMMITTED),
  CLEAN(COMMITTED, LOST_ITS_TABLE),
  FORCED_CLEAN(COMMITTED, LOST_ITS_TABLE),
  REPLACE_TABLE(COMMITTED),
  CREATE_TABLE(COMMITTED, REFUSED),
  CREATE_TABLE_WITH_ROWS(COMMITTED, REFUSED),
  PURGE_TABLE(COMMITTED),
  DROP_TABLE(COMMITTED, CHANGED_NOTHING),
  UNDROP_TABLE(COMMITTED, CHANGED_NOTHING, REFUSED),
  EXPIRE_TABLE(COMMITTED, CHANGED_NOTHING, REFUSED),
  CREATE_TAG(COMMITTED, REFUSED),
  DROP_TAG(COMMITTED, CHANGED_NOTHING),
  READ_TAG(CHANGED_NOTHING, REFUSED),
  RESTORE_TAG(COMMITTED),
  QUERY(CHANGED_NOTHING, LOST_ITS_TABLE);

  private static final CleanOptions NO_RETENTION =
      new CleanOptions(false, false, Optional.of(Duration.ZERO));

  @SuppressWarnings("ImmutableEnumChecker") // List.of gives an immutable list.
  private final List<Outcome> outcomes;

  Kind(Outcome... outcomes) {
    this.outcomes = List.of(outcomes);
  }

  List<Outcome> outcomes() {
    return outcomes;
  }

  /** An operation of this kind. Any rows that it adds have ids from the given one on. */
  Operation draw(Random random, long firstNewId) {
    List<Row> rows = Row.between(firstNewId, firstNewId + 1 + random.nextInt(4));
    long from = random.nextInt(12);
    long end = from + 1 + random.nextInt(5);
    // A range with no end also has the rows that other clients add.
    long to = random.nextInt(4) == 0 ? Long.MAX_VALUE : end;
    String dataMap = random.nextBoolean() ? Statements.INDEX : Statements.PRE_AGGREGATE;
    boolean deferred = random.nextInt(3) == 0;
    Position position =
        random.nextBoolean() ? Position.NEXT : pick(random, List.of(Position.values()));
    return switch (this) {
      case APPEND -> Loads.append(rows);
      case LABELLED_LOAD -> Loads.labelled(pick(random, List.of("monday", "tuesday")), rows);
      case APPLICATION_LOAD -> Loads.ofApplication(random.nextInt(3), rows);
      case EVOLVING_LOAD -> Loads.evolving(rows);
      case OVERWRITE_PARTITIONS -> Loads.overwritePartitions(rows.subList(0, 1));
      case OVERWRITE_FROM_ITSELF -> Loads.overwriteFromItself(rows);
      case DELETE -> new RangeChange(RowChange.Kind.DELETE, from, to, List.of());
      case UPDATE -> new RangeChange(RowChange.Kind.UPDATE, from, to, List.of());
      case MERGE -> new RangeChange(RowChange.Kind.MERGE, from, to, rows);
      case UPSERT -> Loads.upsert(Row.between(from, end).stream().map(Row::updated).toList());
      case ADD_KEY -> Statements.addKey();
      case TRUNCATE -> Statements.truncate();
      case DROP_PARTITION -> Statements.dropPartition(from % 2);
      case RESTORE -> Restore.back(1 + random.nextInt(3));
      case ADD_COLUMN -> Statements.addColumn(random.nextBoolean() ? Long.valueOf(from) : null);
      case RENAME_COLUMN -> Statements.renameColumn();
      case DROP_COLUMN -> Statements.dropColumn();
      case WIDEN_COLUMN -> Statements.widenColumn();
      case CREATE_INDEX ->
          Statements.createIndex(
              pick(random, List.of("lookup", "bloomfilter", "bitmap")), deferred);
      case CREATE_PRE_AGGREGATE -> Statements.createPreAggregate(deferred);
      case REBUILD_DATA_MAP -> Statements.rebuildDataMap(dataMap);
      case DROP_DATA_MAP -> Statements.dropDataMap(dataMap);
      case START_STREAM -> Statements.startStream();
      case STOP_STREAMS -> Statements.stopStreams();
      case DROP_STREAM -> Statements.dropStream();
      case NAMED_BATCH -> new StreamBatch(true, position, rows);
      case UNNAMED_BATCH -> new StreamBatch(false, position, rows);
      case HAND_OFF ->
          Statements.compact(
              compactor -> {
                compactor.finishStreaming(segment -> true);
                compactor.handoff();
              });
      case COMPACT -> Statements.compact(Compactor::major);
      case OPTIMIZE -> Statements.compact(compactor -> compactor.optimize(Filter.and(List.of())));
      case OPTIMIZE_PARTITION -> Statements.optimizePartition(from % 2);
      case PURGE -> Statements.compact(Compactor::purge);
      case CLEAN -> Statements.clean(NO_RETENTION);
      case FORCED_CLEAN -> Statements.clean(CleanOptions.FORCED);
      case REPLACE_TABLE -> Loads.replaceTable(rows);
      case CREATE_TABLE -> Lifecycle.create(List.of());
      case CREATE_TABLE_WITH_ROWS -> Lifecycle.create(rows);
      case PURGE_TABLE -> Lifecycle.purge();
      case DROP_TABLE -> Lifecycle.drop();
      case UNDROP_TABLE -> Lifecycle.undrop();
      case EXPIRE_TABLE -> Lifecycle.expire();
      case CREATE_TAG -> Tagging.create(pick(random, Tagging.NAMES), random.nextInt(3));
      case DROP_TAG -> Tagging.drop(pick(random, Tagging.NAMES));
      case READ_TAG -> Tagging.read(pick(random, Tagging.NAMES));
      case RESTORE_TAG -> Restore.toTag(pick(random, Tagging.NAMES));
      case QUERY -> new Query();
    };
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
