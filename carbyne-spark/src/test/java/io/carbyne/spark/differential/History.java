package io.carbyne.spark.differential;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One seed: two tables go through every kind of statement, with queries after each. */
final class History {
  private static final int QUERIES_A_STEP = 3;

  private final Dice dice;
  private final Twins twins;
  private final Queries queries;
  private final Joins joins;
  private final Layouts layouts;
  private final Loads loads;
  private final RowChanges changes;
  private final DataMaps dataMaps;
  private final SchemaChanges schemaChanges;
  private final Upkeep upkeep;
  private final ModelTable first;
  private final ModelTable second;

  static boolean hasLargeTable(long seed) {
    return seed % 3 == 0;
  }

  static void run(long seed, Twins twins, Path folder, int maxSteps) {
    new History(seed, twins, folder).run(maxSteps);
  }

  private History(long seed, Twins twins, Path folder) {
    this.twins = twins;
    dice = new Dice(seed);
    RandomFields fields = new RandomFields(dice);
    RandomRows rows = new RandomRows(dice);
    Conditions conditions = new Conditions(dice, rows);
    queries = new Queries(dice, conditions);
    joins = new Joins(dice, conditions);
    layouts = new Layouts(dice, twins, fields);
    loads = new Loads(dice, twins, rows, conditions, folder);
    changes = new RowChanges(dice, twins, rows, conditions);
    dataMaps = new DataMaps(dice, twins, queries);
    schemaChanges = new SchemaChanges(dice, twins, fields, rows, dataMaps);
    upkeep = new Upkeep(dice, twins);
    first = layouts.create("t", hasLargeTable(seed));
    second = layouts.create("u", hasLargeTable(seed) && seed % 2 == 1);
  }

  private void run(int maxSteps) {
    changeSettings();
    loads.insert(first);
    loads.insert(second);
    for (String kind : dice.shuffled(DataMaps.KINDS)) {
      dataMaps.create(first, kind, false);
    }
    for (Derived derived : first.state().derived()) {
      twins.check(queries.aimedAt(Source.present(first), derived));
    }
    for (Consumer<ModelTable> step : dice.shuffled(steps()).stream().limit(maxSteps).toList()) {
      ModelTable table = dice.oneIn(6) ? second : first;
      Map.Entry<Long, State> before = table.versions().lastEntry();
      step.accept(table);
      check(table, before);
    }
    twins.check(Queries.everything(Source.present(first)));
    twins.check(Queries.everything(Source.present(second)));
  }

  private List<Consumer<ModelTable>> steps() {
    return List.of(
        loads::insert,
        loads::insert,
        loads::loadData,
        loads::loadData,
        loads::overwrite,
        loads::takeBack,
        loads::stream,
        table -> {
          loads.stream(table);
          check(table, table.versions().lastEntry());
          upkeep.handOff(table);
        },
        table -> changes.delete(table, otherThan(table)),
        table -> changes.delete(table, otherThan(table)),
        table -> changes.update(table, otherThan(table)),
        table -> changes.updateFrom(table, otherThan(table)),
        changes::merge,
        changes::dropPartition,
        schemaChanges::any,
        schemaChanges::any,
        schemaChanges::any,
        schemaChanges::any,
        layouts::change,
        table -> dataMaps.create(table, dice.pick(DataMaps.KINDS), dice.oneIn(2)),
        table -> dataMaps.create(second, dice.pick(DataMaps.KINDS), false),
        dataMaps::rebuildOrDrop,
        upkeep::compact,
        upkeep::compact,
        upkeep::clean,
        upkeep::restore,
        table -> changeSettings());
  }

  private void check(ModelTable table, Map.Entry<Long, State> before) {
    State state = table.state();
    boolean changed = !state.rows().equals(before.getValue().rows());
    if (dice.oneIn(table.isLarge() ? 3 : changed ? 1 : 2)) {
      Source present = Source.present(table);
      twins.check(state.count() < 5000 ? Queries.everything(present) : Queries.checksum(present));
    }
    if (dice.oneIn(5)
        && table.versions().containsKey(before.getKey())
        && table.versions().lastKey() > before.getKey()
        && state.fields().equals(before.getValue().fields())) {
      twins.check(Queries.changes(table, before.getKey()));
    }
    for (int i = 1; i < QUERIES_A_STEP; i++) {
      twins.check(queries.any(Source.draw(dice, table)));
    }
    twins.check(
        joins.any(
            Source.draw(dice, table), Source.draw(dice, dice.oneIn(4) ? table : otherThan(table))));
  }

  private ModelTable otherThan(ModelTable table) {
    return table.equals(first) ? second : first;
  }

  private void changeSettings() {
    twins.setInBoth("spark.sql.ansi.enabled", !dice.oneIn(3));
    twins.setInBoth(
        "spark.sql.session.timeZone",
        dice.pick("UTC", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe"));
    twins.set("spark.sql.codegen.wholeStage", dice.oneIn(2));
    twins.set("spark.sql.adaptive.enabled", !dice.oneIn(3));
    twins.set("spark.sql.autoBroadcastJoinThreshold", dice.pick("10MB", "10MB", "20KB", "-1"));
  }
}
