package io.carbyne.tags;

import static io.carbyne.hbase.testing.SharedHBase.CONNECTION;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.maintain.Cleaner;
import io.carbyne.core.maintain.Compactor;
import io.carbyne.core.meta.CleanOptions;
import io.carbyne.core.scan.TableScan;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.DataMaps;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Schema;
import io.carbyne.hbase.Tag;
import io.carbyne.hbase.TagStore;
import io.carbyne.hbase.client.Store;
import io.carbyne.hbase.client.StoreTables;
import io.carbyne.hbase.stored.Keys;
import io.carbyne.hbase.testing.Formula;
import io.carbyne.hbase.testing.SharedHBase;
import io.carbyne.tags.sync.Sync;
import io.carbyne.tags.sync.TagColumns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.client.Connection;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random audiences have the same users in HBase, through the bitmap index, and in plain sets. */
class SyncPropertyIT {
  private static final List<List<Tag>> EXCLUSIVE =
      List.of(
          List.of(Tag.of("gender", "男"), Tag.of("gender", "f")),
          List.of(Tag.of("customer")),
          List.of(Tag.of("car")),
          List.of(Tag.of("sailing boat")),
          List.of(Tag.of("traits.os", "ios"), Tag.of("traits.os", "it's")),
          List.of(Tag.of("traits.tier", "ios")));
  private static final List<Tag> TAGS = EXCLUSIVE.stream().flatMap(List::stream).toList();

  @TempDir Path folder;

  private final String name = SharedHBase.newName();
  private final SortedMap<Long, Set<Tag>> plain = new TreeMap<>();
  private final Set<Long> everSeen = new TreeSet<>();
  private Random random;
  private Users users;
  private Table table;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void whateverTheTableGoesThrough(int seed) throws Exception {
    random = new Random(seed);
    users = Users.in(folder);
    table = users.table();
    List<String> indexed = List.of("gender", "customer", "likes", "traits");
    new DataMaps(table)
        .create(
            table.snapshot(),
            table
                .reader()
                .indexes()
                .define(table.snapshot(), "by_tag", "bitmap", indexed, Map.of(), false),
            false);
    TagStore.create(
        CONNECTION, name, 16, Path.of(System.getProperty("coprocessor")).toUri().toString());

    change();
    syncAndCheck("the store was empty");
    long early = table.snapshot().version();
    Map<Long, Set<Tag>> earlyUsers = Map.copyOf(plain);
    change();
    change();
    syncAndCheck("");
    SharedHBase.split(StoreTables.of(name).index(), Keys.prefix(seed));

    // A sync dies between the two tables, and the table then goes back to before what it wrote.
    change();
    SharedHBase.whileForwardIsOff(name, this::sync);
    new Segments(table).restore(table.log().at(early));
    plain.clear();
    plain.putAll(earlyUsers);
    syncAndCheck("");

    change();
    new Compactor(table, Tasks.IN_THREAD, Map.of()).major();
    change();
    syncAndCheck("");

    change();
    Cleaner.clean(table, Tasks.IN_THREAD, CleanOptions.FORCED);
    syncAndCheck("has been cleaned");
    assertThat(sync(CONNECTION).wasUpToDate()).isTrue();
  }

  private void change() {
    Set<Long> deleted = new HashSet<>();
    Map<Long, Set<Tag>> written = new TreeMap<>();
    for (int i = 0; i < 500; i++) {
      written.put(Formula.randomId(random), someTags());
      deleted.add(Formula.randomId(random));
    }
    users.merge(deleted, written);
    plain.keySet().removeAll(deleted);
    plain.putAll(written);
    everSeen.addAll(written.keySet());
  }

  private Set<Tag> someTags() {
    return EXCLUSIVE.stream()
        .filter(choices -> random.nextBoolean())
        .map(choices -> choices.get(random.nextInt(choices.size())))
        .collect(Collectors.toSet());
  }

  private Sync.Outcome sync(Connection connection) throws IOException {
    try (Store store = Store.open(connection, name)) {
      return new Sync(TestTables.handle(table), new TagColumns.Choice("uid", List.of()), store)
          .run(false);
    }
  }

  private void syncAndCheck(String reasonForCopy) throws IOException {
    String reason = sync(CONNECTION).reason();
    assertThat(reason).endsWith(reasonForCopy);
    assertThat(reason.isEmpty()).as(reason).isEqualTo(reasonForCopy.isEmpty());
    try (TagStore store = TagStore.open(CONNECTION, name)) {
      for (int i = 0; i < 15; i++) {
        Formula formula = Formula.random(random, TAGS, 3);
        long[] expected = formula.users(plain);
        assertThat(store.ids(formula.audience(), 100_000)).as("%s", formula).isEqualTo(expected);
        assertThat(store.count(formula.audience())).as("%s", formula).isEqualTo(expected.length);
        assertThat(throughIndex(formula)).as("%s", formula).isEqualTo(expected);
      }
      for (long uid : everSeen) {
        if (random.nextInt(20) == 0) {
          assertThat(store.get(uid).orElse(null)).as("user %s", uid).isEqualTo(plain.get(uid));
        }
      }
    }
  }

  private long[] throughIndex(Formula formula) {
    TableScan scan = TestTables.scan(table).where(Users.filter(formula, false));
    assertThat(scan.indexUses().toString()).contains("uses: by_tag");
    return PlainRows.drain(scan.read(Schema.of(Users.UID))).stream()
        .mapToLong(row -> (Long) row.get(0))
        .sorted()
        .toArray();
  }
}
