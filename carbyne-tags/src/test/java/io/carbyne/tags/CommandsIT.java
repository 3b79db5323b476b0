package io.carbyne.tags;

import static io.carbyne.hbase.testing.SharedHBase.CONNECTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.cli.testing.Examples;
import io.carbyne.cli.testing.Outcome;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.hbase.Tag;
import io.carbyne.hbase.TagStore;
import io.carbyne.hbase.client.Bookmark;
import io.carbyne.hbase.client.Store;
import io.carbyne.hbase.client.Writes;
import io.carbyne.hbase.stored.Change;
import io.carbyne.hbase.testing.SharedHBase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsIT {
  private static final Tag MALE = Tag.of("gender", "m");
  private static final Tag CAR = Tag.of("car");
  private static final Map<Long, Set<Tag>> PEOPLE =
      Map.of(
          -3L, Set.of(MALE, Tag.of("boat")),
          1L, Set.of(MALE, CAR, Tag.of("customer")),
          2L, Set.of(),
          4294967299L, Set.of(MALE, CAR, Tag.of("traits.os", "ios")));

  @TempDir Path folder;

  private final String name = SharedHBase.newName();

  private static Outcome offline(String... words) {
    return Outcome.of("", console -> Main.run(console, words));
  }

  private Outcome tags(String... words) {
    return offline(
        Stream.concat(
                Stream.of(words), Stream.of("--store", name, "--zookeeper", SharedHBase.address()))
            .toArray(String[]::new));
  }

  private Outcome sync(String path, String... options) {
    return tags(
        Stream.concat(Stream.of("sync", path, "--partitions", "4"), Stream.of(options))
            .toArray(String[]::new));
  }

  @Test
  void everyCommandShowsExamplesThatParse() {
    Examples.check(Main::program);
  }

  @Test
  void aTableIsSyncedAndAsked() {
    Users users = Users.in(folder);
    users.insert(PEOPLE);
    tags("count", "car").assertFailsWith("no tag store " + name);
    assertThat(sync(users.path()).results()).contains("version 1", "written: 4");
    String audience = "gender = 'm' AND (car OR boat) AND NOT customer";
    assertThat(tags("count", audience).results()).isEqualTo("2\n");
    assertThat(tags("select", audience).results()).isEqualTo("-3\n4294967299\n");
    assertThat(tags("select", "NOT boat", "--after", "1", "--limit", "1").results())
        .isEqualTo("2\n");
    assertThat(tags("select", "traits['os'] = 'ios'").results()).isEqualTo("4294967299\n");
    assertThat(tags("get", "-3").results()).isEqualTo("boat\ngender = 'm'\n");
    assertThat(tags("get", "2").results()).isEmpty();
    tags("get", "7").assertFailsWith("no user 7");
    tags("select", "car AND NOT plane", "--after", "0").assertFailsWith("the tag plane");
    assertThat(tags("count", "NOT plane", "--allow-unknown").results()).isEqualTo("4\n");

    assertThat(sync(users.path()).results()).contains("already at version 1");
    tags("sync", users.path(), "--partitions", "8").assertFailsWith("has 4 partitions");
    sync(users.path(), "--coprocessor-jar", "file:///absent.jar").assertFailsWith("cannot load");
    users.merge(Set.of(-3L), Map.of(2L, Set.of(CAR)));
    assertThat(sync(users.path()).results()).endsWith("written: 1, removed: 1.\n");
    users.alter(editor -> editor.rename(List.of("gender"), "sex"));
    assertThat(sync(users.path()).results()).contains("columns have changed");
    assertThat(tags("get", "1").results()).isEqualTo("car\ncustomer\nsex = 'm'\n");
  }

  @Test
  void aSyncThatWouldLoseOrMixUpUsersIsRefused() throws IOException {
    TagStore.create(CONNECTION, name, 4, null);
    try (TagStore store = TagStore.open(CONNECTION, name)) {
      store.set(9, CAR);
    }
    Users users = Users.in(folder);
    users.insert(PEOPLE);
    sync(users.path()).assertFailsWith("written directly", "--replace");
    assertThat(sync(users.path(), "--replace").results()).contains("written: 4, removed: 1");
    sync(Users.in(folder).path()).assertFailsWith("another table");

    users.insert(Map.of(2L, Set.of(CAR), 5L, Set.of(CAR)));
    sync(users.path()).assertFailsWith("two rows with uid 2");
    sync(users.path(), "--replace").assertFailsWith("two rows with uid 2");
    assertThat(tags("count", "car").results()).isEqualTo("2\n");
    users.merge(Set.of(), Map.of(2L, Set.of(CAR)));
    assertThat(sync(users.path()).results()).contains("written: 2");
    TestTables.append(users.table(), List.of(Arrays.asList(new Object[5])));
    sync(users.path()).assertFailsWith("uid is null");

    // The first of the two syncs that began wakes up, and goes on.
    try (Store store = Store.open(CONNECTION, name)) {
      assertThatThrownBy(() -> new Writes(store, 1).write(Change.delete(1)))
          .hasMessageContaining("Another sync");
      Bookmark stale = new Bookmark(1, "", "", Bookmark.NOTHING, 1, "");
      assertThatThrownBy(() -> stale.replaceWith(stale.reached(), store))
          .hasMessageContaining("Another sync");
    }
    assertThat(tags("select", "car").results()).isEqualTo("1\n2\n5\n4294967299\n");
  }

  @Test
  void eachTypeMakesItsTags() {
    Schema schema =
        Schema.of(
            Field.of(1, "id", Type.INT),
            Field.of(2, "born", Type.DATE),
            Field.of(3, "code", Type.fixedChar(4)),
            Field.of(4, "score", Type.DOUBLE),
            Field.of(5, "groups", Type.array(Field.of(6, "element", Type.INT))),
            Field.of(7, "owns", Type.array(Field.of(8, "element", Type.STRING))),
            Field.of(9, "5", Type.BOOLEAN));
    Table table = TestTables.create(folder, TableDefinition.of(schema));
    List<Object> groups = List.of(List.of(-7L), List.of(5L), Arrays.asList(new Object[1]));
    TestTables.append(
        table,
        List.of(
            List.of(1L, 1L, Value.of("ab  "), 0L, groups, List.of(List.of(Value.of("car"))), 0L)));
    String path = table.storage().location();
    sync(path).assertFailsWith("uid");
    sync(path, "--uid", "code").assertFailsWith("must be an integer");
    sync(path, "--uid", "id", "--columns", "score").assertFailsWith("score is double");
    assertThat(sync(path, "--uid", "id").err()).contains("score is left out");
    assertThat(tags("get", "1").results())
        .isEqualTo("-7\nborn = '1970-01-02'\ncode = 'ab'\ngroups = '5'\nowns = 'car'\n");

    TestTables.append(
        table,
        List.of(
            Arrays.asList(
                2L, null, null, null, null, List.of(List.of(Value.of("x".repeat(1001)))), null)));
    sync(path, "--uid", "id", "--columns", "owns").assertFailsWith("owns of user 2", "1000");
    assertThat(tags("get", "1").err()).contains("Warning", "interrupted");
    assertThat(sync(path, "--uid", "id", "--columns", "born").results()).contains("interrupted");
    assertThat(tags("get", "1").results()).isEqualTo("born = '1970-01-02'\n");
  }

  @Test
  void aMistakeIsShownBeforeHBaseIsAsked() {
    tags("count", "car AND OR boat")
        .assertFailsWith("position 9", "\n  car AND OR boat\n          ^");
    tags("select", "car", "--limit", "-1").assertFailsWith("0 or more");
  }

  @Test
  void theDefaultAddressIsLoopbackAndASilentOneIsNamed() throws IOException {
    assertThat(ZKConfig.getZKQuorumServersString(new StoreOptions().settings()))
        .isEqualTo("127.0.0.1:2181");
    // Bound and not listening, so the port is ours and refuses.
    try (Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + closed.getLocalPort();
      offline("count", "car", "--zookeeper", address)
          .assertFailsWith("No HBase answers at " + address, "carbyne tags local");
    }
  }
}
