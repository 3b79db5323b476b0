package io.carbyne.core.log;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.proto.EntryProto;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What a reader must know to use a table. A table asks for a feature only while it uses it. */
final class Features {
  private static final Map<String, Predicate<Snapshot>> USES =
      Map.of(
          "nested folders", snapshot -> snapshot.milestones().firstNested() > 0,
          "tags", snapshot -> !snapshot.tags().isEmpty(),
          "a drop that can be undone", snapshot -> snapshot.droppedAt().isPresent());

  private Features() {}

  static List<String> requiredBy(Snapshot snapshot) {
    return USES.entrySet().stream()
        .filter(use -> use.getValue().test(snapshot))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** Refuses an entry that needs a feature of a later release. */
  static void requireKnown(EntryProto entry, String file) {
    List<String> unknown =
        entry.getRequiredFeaturesList().stream().filter(name -> !USES.containsKey(name)).toList();
    if (!unknown.isEmpty()) {
      throw LogErrors.tooNew(file, "uses " + String.join(" and ", unknown));
    }
  }
}
