package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.InvalidProtocolBufferException;
import io.carbyne.core.catalog.TableDrop;
import io.carbyne.core.catalog.Tables;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.model.Tally.Event;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.core.txn.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * What the table should be. The model learns of commits and drops from the storage calls that make
 * them, so it does not depend on the code that reads the log.
 */
final class Model {
  static final Predicate<String> ENTRY = Pattern.compile("_log/(v\\d+x+/)*\\d+").asMatchPredicate();
  private static final Predicate<String> CHECKPOINT =
      Pattern.compile("_log/checkpoints/\\d+(\\.start)?").asMatchPredicate();
  private static final String DROP_MARK = "_log/dropped";
  private static final int HEADER_BYTES = 12;
  private static final int FIRST_NESTED = 100;

  private final ObjectStore store;
  private final Tally tally;

  /** Every state that the table's place has been in, oldest first. */
  private final List<Version> timeline;

  /** The log files that late writers of a dropped table have put, with the operation of each. */
  private final Map<String, Operation> strays = new HashMap<>();

  private int callsAmidStrays;
  private Map<String, byte[]> filesAtDrop = Map.of();

  /** A place with no table. */
  Model(Tally tally) {
    this(new TreeMap<>(), List.of(Version.NO_TABLE), tally);
  }

  private Model(NavigableMap<String, byte[]> files, List<Version> timeline, Tally tally) {
    this.store = new ObjectStore(files);
    this.timeline = new ArrayList<>(timeline);
    this.tally = tally;
  }

  /** The same table in a store of its own. */
  Model copy() {
    return new Model(new TreeMap<>(store.files()), timeline, tally);
  }

  ObjectStore store() {
    return store;
  }

  Tally tally() {
    return tally;
  }

  Version newest() {
    return timeline.get(now());
  }

  /** A place in the timeline, for {@link #since}. */
  int now() {
    return timeline.size() - 1;
  }

  /** The state at that time, and all those after it. */
  List<Version> since(int time) {
    return List.copyOf(timeline.subList(time, timeline.size()));
  }

  Version versionOf(Snapshot snapshot) {
    return timeline.stream()
        .filter(version -> version.commitId.equals(snapshot.commitId()))
        .findAny()
        .orElseThrow(() -> new AssertionError(snapshot + " was read, but never committed"));
  }

  Map<String, Operation> strays() {
    return strays;
  }

  /** While this count grows, clients may find the log corrupt. */
  int callsAmidStrays() {
    return callsAmidStrays;
  }

  /** A reader with nothing cached, which sees no strays and whose calls nobody disturbs. */
  Table observer() {
    NavigableMap<String, byte[]> files = new TreeMap<>(store.files());
    files.keySet().removeAll(strays.keySet());
    return new Tables().at(new ObjectStore(files));
  }

  /** Makes one storage call for an operation, and follows its effect. */
  Object call(Operation operation, String method, String path, Supplier<Object> real) {
    callsAmidStrays += strays.isEmpty() ? 0 : 1;
    Object result = real.get();
    if (method.equals("createIfAbsent") && result.equals(true)) {
      created(operation, path);
    } else if (method.equals("createIfAbsent") && ENTRY.test(path)) {
      tally.count(Event.VERSION_WAS_TAKEN);
      if (parse(path).getVersion() == FIRST_NESTED) {
        tally.count(Event.RACE_FOR_THE_FIRST_NESTED_ENTRY);
      }
    } else if (method.equals("delete")) {
      deleted(operation, path);
    }
    return result;
  }

  private void created(Operation operation, String path) {
    if (path.equals(DROP_MARK)) {
      filesAtDrop = new HashMap<>(store.files());
      filesAtDrop.remove(TableDrop.MARK);
      timeline.add(Version.DROPPING);
      operation.commits.add(Version.DROPPING);
    } else if (ENTRY.test(path)) {
      createdEntry(operation, path, parse(path));
    } else if (CHECKPOINT.test(path)) {
      if (!isCommitOfTable(commitIdOf(parse(path)))) {
        addStray(operation, path);
      } else if (!path.endsWith(".start")) {
        tally.count(Event.CHECKPOINT_WRITTEN);
      }
    }
  }

  private void createdEntry(Operation operation, String path, EntryProto entry) {
    Version base = newest();
    if (!base.equals(Version.DROPPING) && entry.getParentCommitId().equals(base.commitId)) {
      commit(operation, base.next(), entry);
      if (entry.getVersion() == FIRST_NESTED) {
        assertThat(path).contains("x/");
      }
    } else if (isCommitOfTable(entry.getParentCommitId())
        || (base.exists() && entry.getVersion() == 0)) {
      assertThat(entry.getVersion()).as("a number that was free again").isLessThan(base.horizon);
      tally.count(Event.PUT_BELOW_THE_LOGS_START);
    } else {
      addStray(operation, path);
    }
  }

  private void commit(Operation operation, Version next, EntryProto entry) {
    assertThat(entry.getVersion()).isEqualTo(next.number);
    assertThat(operation.refusalIn(newest())).as("the refusal that %s needed", operation).isNull();
    assertThat(!next.dropped || operation.worksOnDroppedTable())
        .as("it may commit to a dropped table")
        .isTrue();
    next.commitId = commitIdOf(entry);
    next.replacedManifests =
        entry.getOperation().equals("COMPACT PURGE") && !entry.containsDetails("segment");
    operation.apply(next);
    long horizon = entry.getMilestones().getHorizon();
    assertThat(horizon).isBetween(next.horizon, operation.cleans() ? next.number : next.horizon);
    next.horizon = horizon;
    timeline.add(next);
    operation.commits.add(next);
  }

  private void addStray(Operation operation, String path) {
    strays.put(path, operation);
    tally.count(newest().exists() ? Event.STRAY_IN_THE_NEXT_TABLE : Event.STRAY_AFTER_A_DROP);
  }

  private void deleted(Operation operation, String path) {
    strays.remove(path);
    if (path.equals(DROP_MARK)) {
      assertThat(filesAtDrop)
          .as("what a drop has left")
          .allSatisfy((file, content) -> assertThat(store.files().get(file)).isNotSameAs(content));
      timeline.add(Version.NO_TABLE);
    } else if (CHECKPOINT.test(path) && newest().exists() && !operation.cleans()) {
      tally.count(Event.CHECKPOINT_THINNED);
    }
  }

  private boolean isCommitOfTable(String commitId) {
    return newest().exists()
        && newest().lineage().anyMatch(version -> version.commitId.equals(commitId));
  }

  private static String commitIdOf(EntryProto entry) {
    return entry.getCommitIds(entry.getCommitIdsCount() - 1);
  }

  private EntryProto parse(String path) {
    byte[] file = store.files().get(path);
    try {
      return EntryProto.parseFrom(Arrays.copyOfRange(file, HEADER_BYTES, file.length));
    } catch (InvalidProtocolBufferException e) {
      throw new AssertionError(e);
    }
  }
}
