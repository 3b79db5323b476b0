package io.carbyne.core.model;

import static io.carbyne.core.model.Kind.ADD_COLUMN;
import static io.carbyne.core.model.Kind.ADD_KEY;
import static io.carbyne.core.model.Kind.APPEND;
import static io.carbyne.core.model.Kind.APPLICATION_LOAD;
import static io.carbyne.core.model.Kind.CLEAN;
import static io.carbyne.core.model.Kind.COMPACT;
import static io.carbyne.core.model.Kind.CREATE_INDEX;
import static io.carbyne.core.model.Kind.CREATE_PRE_AGGREGATE;
import static io.carbyne.core.model.Kind.CREATE_TABLE;
import static io.carbyne.core.model.Kind.CREATE_TABLE_WITH_ROWS;
import static io.carbyne.core.model.Kind.CREATE_TAG;
import static io.carbyne.core.model.Kind.DELETE;
import static io.carbyne.core.model.Kind.DROP_COLUMN;
import static io.carbyne.core.model.Kind.DROP_DATA_MAP;
import static io.carbyne.core.model.Kind.DROP_PARTITION;
import static io.carbyne.core.model.Kind.DROP_STREAM;
import static io.carbyne.core.model.Kind.DROP_TABLE;
import static io.carbyne.core.model.Kind.DROP_TAG;
import static io.carbyne.core.model.Kind.EVOLVING_LOAD;
import static io.carbyne.core.model.Kind.EXPIRE_TABLE;
import static io.carbyne.core.model.Kind.FORCED_CLEAN;
import static io.carbyne.core.model.Kind.HAND_OFF;
import static io.carbyne.core.model.Kind.LABELLED_LOAD;
import static io.carbyne.core.model.Kind.MERGE;
import static io.carbyne.core.model.Kind.NAMED_BATCH;
import static io.carbyne.core.model.Kind.OPTIMIZE;
import static io.carbyne.core.model.Kind.OPTIMIZE_PARTITION;
import static io.carbyne.core.model.Kind.OVERWRITE_FROM_ITSELF;
import static io.carbyne.core.model.Kind.OVERWRITE_PARTITIONS;
import static io.carbyne.core.model.Kind.PURGE;
import static io.carbyne.core.model.Kind.PURGE_TABLE;
import static io.carbyne.core.model.Kind.QUERY;
import static io.carbyne.core.model.Kind.READ_TAG;
import static io.carbyne.core.model.Kind.REBUILD_DATA_MAP;
import static io.carbyne.core.model.Kind.RENAME_COLUMN;
import static io.carbyne.core.model.Kind.REPLACE_TABLE;
import static io.carbyne.core.model.Kind.RESTORE;
import static io.carbyne.core.model.Kind.RESTORE_TAG;
import static io.carbyne.core.model.Kind.START_STREAM;
import static io.carbyne.core.model.Kind.STOP_STREAMS;
import static io.carbyne.core.model.Kind.TRUNCATE;
import static io.carbyne.core.model.Kind.UNDROP_TABLE;
import static io.carbyne.core.model.Kind.UNNAMED_BATCH;
import static io.carbyne.core.model.Kind.UPDATE;
import static io.carbyne.core.model.Kind.UPSERT;
import static io.carbyne.core.model.Kind.WIDEN_COLUMN;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A few kinds of operation that can get in each other's way. A simulation draws from one workload,
 * since two particular kinds would rarely meet if it drew from all.
 */
enum Workload {
  ROWS,
  OVERWRITES,
  DERIVED_DATA,
  COLUMNS,
  STREAMS,
  LABELS,
  KEYS,
  FILES,
  TAGS,
  DROP_AND_UNDROP,
  PURGE_AND_CREATE;

  private static final int CLIENTS = 3;
  private static final int OPERATIONS_EACH = 3;
  private static final List<Kind> IN_EVERY_WORKLOAD = List.of(RESTORE, CLEAN, FORCED_CLEAN, QUERY);

  private List<Kind> kinds() {
    return switch (this) {
      case ROWS -> List.of(APPEND, DELETE, DELETE, DELETE, UPDATE, MERGE, COMPACT, PURGE);
      case OVERWRITES ->
          List.of(
              OVERWRITE_PARTITIONS,
              OVERWRITE_FROM_ITSELF,
              DROP_PARTITION,
              TRUNCATE,
              APPEND,
              DELETE,
              UPDATE,
              COMPACT);
      case DERIVED_DATA ->
          List.of(
              CREATE_INDEX,
              CREATE_PRE_AGGREGATE,
              REBUILD_DATA_MAP,
              REBUILD_DATA_MAP,
              DROP_DATA_MAP,
              APPEND,
              DELETE,
              UPDATE,
              COMPACT,
              OPTIMIZE_PARTITION,
              WIDEN_COLUMN);
      case COLUMNS ->
          List.of(
              ADD_COLUMN,
              RENAME_COLUMN,
              DROP_COLUMN,
              WIDEN_COLUMN,
              EVOLVING_LOAD,
              APPEND,
              UPDATE,
              COMPACT,
              UNNAMED_BATCH,
              REPLACE_TABLE);
      case STREAMS ->
          List.of(
              START_STREAM,
              STOP_STREAMS,
              DROP_STREAM,
              NAMED_BATCH,
              NAMED_BATCH,
              NAMED_BATCH,
              UNNAMED_BATCH,
              UNNAMED_BATCH,
              UNNAMED_BATCH,
              HAND_OFF,
              OPTIMIZE,
              DELETE);
      case KEYS ->
          List.of(
              UPSERT,
              UPSERT,
              UPSERT,
              UPSERT,
              ADD_KEY,
              DELETE,
              UPDATE,
              MERGE,
              COMPACT,
              OPTIMIZE_PARTITION,
              DROP_PARTITION,
              UNNAMED_BATCH);
      case LABELS ->
          List.of(LABELLED_LOAD, LABELLED_LOAD, APPLICATION_LOAD, APPLICATION_LOAD, REPLACE_TABLE);
      case FILES ->
          List.of(
              OPTIMIZE,
              OPTIMIZE_PARTITION,
              OPTIMIZE_PARTITION,
              PURGE,
              COMPACT,
              DELETE,
              DELETE,
              UPDATE,
              MERGE,
              APPEND,
              DROP_PARTITION,
              OVERWRITE_FROM_ITSELF,
              CREATE_TAG);
      case TAGS ->
          List.of(
              CREATE_TAG,
              CREATE_TAG,
              DROP_TAG,
              READ_TAG,
              RESTORE_TAG,
              TRUNCATE,
              DELETE,
              COMPACT,
              FORCED_CLEAN,
              REPLACE_TABLE);
      case DROP_AND_UNDROP ->
          List.of(
              DROP_TABLE,
              UNDROP_TABLE,
              UNDROP_TABLE,
              UNDROP_TABLE,
              EXPIRE_TABLE,
              CREATE_TABLE,
              APPEND,
              DELETE,
              COMPACT,
              UNNAMED_BATCH,
              CREATE_TAG);
      case PURGE_AND_CREATE ->
          List.of(
              CREATE_TABLE,
              CREATE_TABLE_WITH_ROWS,
              APPEND,
              APPEND,
              LABELLED_LOAD,
              DELETE,
              TRUNCATE,
              CREATE_INDEX);
    };
  }

  /** What each client is to do. */
  List<List<Kind>> draw(Random random) {
    List<Kind> choices = Stream.concat(kinds().stream(), IN_EVERY_WORKLOAD.stream()).toList();
    List<List<Kind>> clients = new ArrayList<>();
    for (int client = 0; client < CLIENTS; client++) {
      clients.add(
          Stream.generate(() -> Kind.pick(random, choices)).limit(OPERATIONS_EACH).toList());
    }
    if (this == PURGE_AND_CREATE) {
      // There is only one purge, since the format does not guard a new table against a second one.
      Kind create = random.nextBoolean() ? CREATE_TABLE : CREATE_TABLE_WITH_ROWS;
      clients.set(0, List.of(PURGE_TABLE, create, APPEND, Kind.pick(random, choices)));
    } else if (this == DROP_AND_UNDROP) {
      Kind then = random.nextInt(3) == 0 ? EXPIRE_TABLE : UNDROP_TABLE;
      clients.set(
          0, List.of(DROP_TABLE, then, Kind.pick(random, choices), Kind.pick(random, choices)));
    }
    return clients;
  }
}
