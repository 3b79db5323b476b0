package io.carbyne.spark.differential;

import java.util.List;

/** Compaction, handoff, clean-up and restore. */
record MaintenanceSteps(Dice dice, Twins twins) {
  void compact(ModelTable table) {
    List<String> live = twins.segments(table.name(), "Success");
    String how = dice.pick("'MINOR'", "'MAJOR'", "'PURGE'", "'CUSTOM'");
    if (how.equals("'CUSTOM'")) {
      how =
          live.size() < 2
              ? "'MAJOR'"
              : "'CUSTOM' WHERE SEGMENT.ID IN (%s)"
                  .formatted(String.join(", ", dice.shuffled(live).subList(0, 2)));
    }
    twins.run("COMPACT", "ALTER TABLE %s COMPACT %s".formatted(table.name(), how));
    table.stay();
  }

  void handOff(ModelTable table) {
    twins.run(
        "HANDOFF",
        "ALTER TABLE %s %s"
            .formatted(
                table.name(),
                dice.pick(
                    "FINISH STREAMING",
                    "COMPACT 'streaming'",
                    "COMPACT 'close_streaming'",
                    "COMPACT 'close_streaming'")));
    table.stay();
  }

  void clean(ModelTable table) {
    boolean force = !dice.oneIn(3);
    twins.run(
        "CLEAN FILES",
        "CLEAN FILES FOR TABLE %s OPTIONS ('force'='%s')".formatted(table.name(), force));
    State state = table.state();
    if (force) {
      table.versions().clear();
    }
    table.commit(state);
  }

  /** To one of the last few versions, so that most of the history still counts. */
  void restore(ModelTable table) {
    long version = dice.pick(table.versions().descendingKeySet().stream().limit(7).toList());
    twins.run("RESTORE", "RESTORE TABLE %s TO VERSION AS OF %s".formatted(table.name(), version));
    table.commit(table.versions().get(version));
  }
}
