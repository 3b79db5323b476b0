package io.carbyne.hbase;

import static io.carbyne.hbase.testing.SharedHBase.CONNECTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.hbase.client.StoreTables;
import io.carbyne.hbase.stored.Journal;
import io.carbyne.hbase.stored.Keys;
import io.carbyne.hbase.stored.Partitioning;
import io.carbyne.hbase.stored.UserRow;
import io.carbyne.hbase.testing.Formula;
import io.carbyne.hbase.testing.SharedHBase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TagStoreTest {
  private static final int PARTITIONS = 16;
  private static final Tag CAR = Tag.of("car");
  private static final Tag BOAT = Tag.of("boat");
  private static final List<Tag> TAGS =
      List.of(
          CAR, BOAT, Tag.of("gender", "男"), Tag.of("gender=男"), Tag.of("gender", ""), Tag.of(""));

  private final String name = SharedHBase.newName();
  private final StoreTables tables = StoreTables.of(name);
  private final SortedMap<Long, Set<Tag>> users = new ConcurrentSkipListMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private TagStore store;

  @BeforeEach
  void create() throws IOException {
    TagStore.create(CONNECTION, name, PARTITIONS, null);
    store = TagStore.open(CONNECTION, name);
  }

  @AfterEach
  void close() {
    threads.shutdownNow();
    store.close();
  }

  @Test
  void randomAudiencesMatchPlainSetsThroughChangesAndASplit() throws Exception {
    assertThat(SharedHBase.regions(tables.index())).hasSize(4);
    Random random = new Random(1);
    for (int step = 0; step < 6; step++) {
      load(random, 600);
      for (int i = 0; i < 40; i++) {
        change(Formula.randomId(random), random);
      }
      if (step == 2) {
        // A split requested inside a partition is moved to the partition's start.
        SharedHBase.split(tables.index(), Keys.tagRow(6, CAR));
      }
      for (int i = 0; i < 12; i++) {
        check(Formula.random(random, TAGS, 3), random.nextInt(100, 1500));
      }
    }
    assertThat(forwardRows()).isEqualTo(users);
  }

  @Test
  void idsComeInSignedOrderAndDenseRangesIntersect() throws IOException {
    long[] edges = {Long.MIN_VALUE, -1, 0, 5, 1L << 31, 1L << 32, Long.MAX_VALUE};
    for (long uid : edges) {
      store.set(uid, CAR);
    }
    store.set((1L << 32) + 5, BOAT);
    assertThat(pages(Audience.of("car"), 1)).containsExactly(edges);
    assertThat(store.count(Audience.of("car AND boat"))).isZero();

    // All in one partition, so that a page needs many times that partition's share.
    Partitioning partitioning = new Partitioning(PARTITIONS);
    long[] skewed =
        LongStream.range(10, 70_000).map(number -> partitioning.uidOf(3, number)).toArray();
    try (Loader loader = store.loader()) {
      for (long uid : skewed) {
        loader.put(uid, List.of(CAR));
        loader.put(uid, List.of(BOAT, Tag.of("skewed")));
      }
    }
    assertThat(pages(Audience.of("skewed AND boat AND NOT car"), 30_000)).isEqualTo(skewed);
  }

  @Test
  void queriesAndWritesGoOnWhileRegionsSplitAndMove() throws Exception {
    load(new Random(2), 3000);
    SortedMap<Long, Set<Tag>> still = new TreeMap<>(users);
    Audience cars = Audience.of("car");
    long[] expected =
        still.keySet().stream()
            .filter(uid -> still.get(uid).contains(CAR))
            .mapToLong(uid -> uid)
            .toArray();
    AtomicBoolean done = new AtomicBoolean();
    Future<?> reader =
        repeatUntil(
            done,
            () -> {
              assertThat(store.count(cars)).isEqualTo(expected.length);
              return assertThat(pages(cars, 500)).isEqualTo(expected);
            });
    AtomicLong next = new AtomicLong(1L << 40);
    Future<?> writer =
        repeatUntil(
            done,
            () -> {
              store.set(next.incrementAndGet(), BOAT);
              return users.put(next.get(), Set.of(BOAT));
            });
    SharedHBase.split(tables.index(), Keys.prefix(2));
    SharedHBase.move(tables.index(), Keys.prefix(8));
    SharedHBase.split(tables.forward(), Keys.prefix(13));
    SharedHBase.split(tables.index(), Keys.prefix(13));
    done.set(true);
    reader.get();
    writer.get();
    check(new Formula(Formula.Operator.HAS, BOAT, List.of()), 1000);
    assertThat(forwardRows()).isEqualTo(users);
  }

  @Test
  void concurrentWritersLoseNothingAndLeaveBothTablesAlike() throws Exception {
    List<Callable<Object>> writers = new ArrayList<>();
    for (int writer = 0; writer < 4; writer++) {
      Tag own = Tag.of("writer", "w" + writer);
      Random random = new Random(writer);
      writers.add(
          () -> {
            for (long uid = 0; uid < 40; uid++) {
              store.set(uid, own);
              change(-random.nextInt(1, 4), random);
              boolean turn = random.nextBoolean();
              store.update(100, List.of(turn ? CAR : BOAT), List.of(turn ? BOAT : CAR));
              assertThat(store.get(100).orElseThrow()).hasSize(1);
              Audience either =
                  Audience.of("car AND NOT boat OR boat AND NOT car").allowingUnknownTags();
              assertThat(store.idsAfter(either, 99, 5)).containsExactly(100);
            }
            return own;
          });
    }
    for (Future<?> writer : threads.invokeAll(writers)) {
      writer.get();
    }
    assertThat(
            store.count(Audience.of("writer = w0 AND writer = w1 AND writer = w2 AND writer = w3")))
        .isEqualTo(40);
    // Whoever won, the index must agree with the forward table.
    users.clear();
    users.putAll(forwardRows());
    assertThat(users.subMap(0L, 40L).values()).hasSize(40).allMatch(tags -> tags.size() == 4);
    for (Tag tag : TAGS) {
      Formula has = new Formula(Formula.Operator.HAS, tag, List.of());
      check(has, 100);
      check(new Formula(Formula.Operator.NOT, tag, List.of(has)), 100);
    }
  }

  @Test
  void aWriteThatReachedOnlyTheIndexIsSeenByAReaderAndFinishedByAWriterOrARepair()
      throws IOException {
    for (long uid = 1; uid <= 3; uid++) {
      store.set(uid, CAR);
    }
    SharedHBase.whileForwardIsOff(
        name,
        connection -> {
          try (TagStore crashing = TagStore.open(connection, name)) {
            assertThatThrownBy(() -> crashing.put(1, List.of(BOAT)))
                .isInstanceOf(IOException.class);
            assertThatThrownBy(() -> crashing.set(2, BOAT)).isInstanceOf(IOException.class);
            crashing.delete(3);
            return null;
          }
        });
    assertThat(store.ids(Audience.of("boat"), 10)).containsExactly(1, 2);
    assertThat(forwardRows()).isEqualTo(Map.of(1L, Set.of(CAR), 2L, Set.of(CAR), 3L, Set.of(CAR)));

    assertThat(store.get(1).orElseThrow()).containsExactly(BOAT);
    assertThat(store.get(2).orElseThrow()).containsExactlyInAnyOrder(BOAT, CAR);
    assertThat(store.get(3)).isEmpty();
    store.remove(2, CAR);
    assertThat(forwardRows()).isEqualTo(Map.of(1L, Set.of(CAR), 2L, Set.of(BOAT), 3L, Set.of(CAR)));
    store.repair();
    assertThat(forwardRows()).isEqualTo(Map.of(1L, Set.of(BOAT), 2L, Set.of(BOAT)));
    try (Table index = CONNECTION.getTable(tables.index())) {
      for (int partition = 0; partition < PARTITIONS; partition++) {
        assertThat(Journal.of(index.get(Journal.request(partition))).entries()).isEmpty();
      }
    }
  }

  @Test
  void mistakesAreNamed() throws IOException {
    store.set(1, CAR, BOAT);
    store.remove(1, BOAT);
    Audience audience = Audience.of("car AND NOT (boat OR Car = 'x')");
    assertThatThrownBy(() -> store.count(audience)).hasMessageContaining("tags boat, Car = 'x'.");
    assertThatThrownBy(() -> store.ids(audience, 5)).hasMessageContaining("tags boat");
    assertThat(store.count(audience.allowingUnknownTags())).isOne();
    assertThatThrownBy(() -> store.ids(audience, 0)).hasMessageContaining("1 to 1000000");
    assertThatThrownBy(() -> TagStore.open(CONNECTION, "absent"))
        .hasMessageContaining("no tag store absent");
    assertThatThrownBy(() -> TagStore.open(CONNECTION, "a b"))
        .hasMessageContaining("cannot name a store");
    assertThatThrownBy(() -> TagStore.create(CONNECTION, "nowhere:a", 4, null))
        .hasMessageContaining("no namespace nowhere");
    assertThatThrownBy(() -> TagStore.create(CONNECTION, "jarless", 4, "file:///absent/tags.jar"))
        .hasMessageContainingAll("cannot load", "/absent/tags.jar");

    try (Admin admin = CONNECTION.getAdmin()) {
      TableName foreign = TableName.valueOf("foreign_index");
      admin.createTable(
          TableDescriptorBuilder.newBuilder(foreign)
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of("t"))
              .build());
      assertThatThrownBy(() -> TagStore.drop(CONNECTION, "foreign"))
          .hasMessageContaining("not part of a tag store");
      assertThatThrownBy(() -> TagStore.create(CONNECTION, "foreign", 4, null))
          .hasMessageContaining("not part of a tag store");
      assertThat(admin.isTableEnabled(foreign)).isTrue();
    }
    List<Tag> tooMany = Collections.nCopies(1001, Tag.of("x".repeat(1000)));
    assertThatThrownBy(() -> store.put(1, tooMany))
        .hasMessageContainingAll("user 1", "limit of 1000000");

    try (Admin admin = CONNECTION.getAdmin()) {
      admin.disableTable(tables.forward());
      admin.deleteTable(tables.forward());
    }
    assertThatThrownBy(() -> TagStore.create(CONNECTION, name, 4, null))
        .hasMessageContaining("has lost its table");
    TagStore.drop(CONNECTION, name);
    assertThatThrownBy(() -> TagStore.open(CONNECTION, name)).hasMessageContaining("no tag store");

    TagStore.create(CONNECTION, name, 4, null);
    assertThatThrownBy(() -> store.count(audience)).hasMessageContaining("Open it again");
    assertThatThrownBy(() -> store.set(1, CAR)).hasMessageContaining("Open it again");
    assertThatThrownBy(() -> store.get(1)).hasMessageContaining("Open it again");
  }

  private Future<?> repeatUntil(AtomicBoolean done, Callable<?> work) {
    return threads.submit(
        () -> {
          do {
            work.call();
          } while (!done.get());
          return null;
        });
  }

  private static List<Tag> someTags(Random random) {
    return TAGS.stream().filter(tag -> random.nextInt(3) == 0).toList();
  }

  private void load(Random random, int count) throws IOException {
    try (Loader loader = store.loader()) {
      for (int i = 0; i < count; i++) {
        long uid = Formula.randomId(random);
        if (random.nextInt(5) == 0) {
          loader.delete(uid);
          users.remove(uid);
        } else {
          users.put(uid, Set.copyOf(someTags(random)));
          loader.put(uid, users.get(uid));
        }
      }
    }
  }

  private void change(long uid, Random random) throws IOException {
    List<Tag> added = someTags(random);
    int kind = random.nextInt(5);
    if (kind == 0) {
      store.delete(uid);
      users.remove(uid);
    } else if (kind == 1) {
      store.put(uid, added);
      users.put(uid, Set.copyOf(added));
    } else {
      List<Tag> removed = someTags(random);
      store.update(uid, added, removed);
      Set<Tag> tags = new HashSet<>(users.getOrDefault(uid, Set.of()));
      removed.forEach(tags::remove);
      tags.addAll(added);
      if (users.containsKey(uid) || !added.isEmpty()) {
        users.put(uid, tags);
      }
    }
  }

  private void check(Formula formula, int pageSize) throws IOException {
    long[] expected = formula.users(users);
    assertThat(pages(formula.audience(), pageSize)).as("%s", formula).isEqualTo(expected);
    assertThat(store.count(formula.audience())).as("%s", formula).isEqualTo(expected.length);
  }

  private long[] pages(Audience audience, int size) throws IOException {
    LongStream.Builder all = LongStream.builder();
    for (long[] page = store.ids(audience, size);
        ;
        page = store.idsAfter(audience, page[size - 1], size)) {
      LongStream.of(page).forEach(all);
      if (page.length < size) {
        return all.build().toArray();
      }
    }
  }

  /** Reads the forward table directly, without applying the journal. */
  private Map<Long, Set<Tag>> forwardRows() throws IOException {
    Map<Long, Set<Tag>> found = new TreeMap<>();
    try (Table forward = CONNECTION.getTable(tables.forward());
        ResultScanner rows = forward.getScanner(new Scan())) {
      for (Result row : rows) {
        found.put(
            Bytes.toLong(row.getRow(), Keys.PREFIX_LENGTH) ^ Long.MIN_VALUE,
            UserRow.tagsIn(row).orElseThrow());
      }
    }
    return found;
  }
}
