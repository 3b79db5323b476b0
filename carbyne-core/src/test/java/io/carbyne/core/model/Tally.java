package io.carbyne.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts what the simulations have done, so that none of it can drop out of the test unnoticed. */
final class Tally {
  /** How an operation ended. */
  enum Outcome {
    COMMITTED,
    CHANGED_NOTHING,
    /** The table's state did not allow it. */
    REFUSED,
    /** The table was dropped or replaced under it. */
    LOST_ITS_TABLE,
    FAILED,
    UNKNOWN_AND_COMMITTED,
    UNKNOWN_AND_NOT_COMMITTED
  }

  /** Something that happens on the way. */
  enum Event {
    VERSION_WAS_TAKEN,
    RAN_AGAIN,
    PUT_BELOW_THE_LOGS_START,
    RACE_FOR_THE_FIRST_NESTED_ENTRY,
    TAG_READ_BELOW_THE_HORIZON,
    CHECKPOINT_WRITTEN,
    CHECKPOINT_THINNED,
    STRAY_AFTER_A_DROP,
    STRAY_IN_THE_NEXT_TABLE,
    DROP_INTERRUPTED,
    INDEX_ANSWERED,
    PRE_AGGREGATE_ANSWERED
  }

  private final Map<String, Integer> counts = new TreeMap<>();

  void count(Event event) {
    counts.merge(event.name(), 1, Integer::sum);
  }

  void count(Kind kind, Outcome outcome) {
    counts.merge(outcome.name(), 1, Integer::sum);
    counts.merge(kind + " " + outcome, 1, Integer::sum);
  }

  void assertEverythingHappened() {
    List<String> expected = new ArrayList<>();
    Stream.of(Event.values()).forEach(event -> expected.add(event.name()));
    Stream.of(Outcome.values()).forEach(outcome -> expected.add(outcome.name()));
    for (Kind kind : Kind.values()) {
      kind.outcomes().forEach(outcome -> expected.add(kind + " " + outcome));
    }
    assertThat(counts.keySet()).as("what happened: %s", counts).containsAll(expected);
  }

  boolean has(Event event) {
    return counts.containsKey(event.name());
  }
}
