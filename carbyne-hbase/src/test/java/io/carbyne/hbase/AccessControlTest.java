package io.carbyne.hbase;

import static org.apache.hadoop.hbase.security.access.Permission.Action.CREATE;
import static org.apache.hadoop.hbase.security.access.Permission.Action.READ;
import static org.apache.hadoop.hbase.security.access.Permission.Action.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbyne.hbase.client.Store;
import io.carbyne.hbase.client.StoreTables;
import io.carbyne.hbase.local.LocalHBase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.coprocessor.CoprocessorHost;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.AccessControlConstants;
import org.apache.hadoop.hbase.security.access.AccessController;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.PermissionStorage;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Users with different grants, under HBase's own AccessController. */
class AccessControlTest {
  private static final Tag CAR = Tag.of("car");
  private static final Tag BOAT = Tag.of("boat");
  private static final Audience CARS = Audience.of("car");

  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final AtomicInteger STORES = new AtomicInteger();

  @TempDir static Path folder;
  private static LocalHBase hbase;
  private static Connection superuser;

  private final String name = "store" + STORES.incrementAndGet();
  private final StoreTables tables = StoreTables.of(name);

  @BeforeAll
  static void start() throws IOException {
    String guard = AccessController.class.getName();
    hbase =
        LocalHBase.start(
            folder,
            0,
            1,
            Map.of(
                "hbase.security.authorization",
                "true",
                CoprocessorHost.MASTER_COPROCESSOR_CONF_KEY,
                guard,
                CoprocessorHost.REGIONSERVER_COPROCESSOR_CONF_KEY,
                guard,
                CoprocessorHost.REGION_COPROCESSOR_CONF_KEY,
                guard));
    superuser = hbase.connect();
    try (Admin admin = superuser.getAdmin()) {
      await()
          .atMost(PATIENCE)
          .until(() -> admin.isTableAvailable(PermissionStorage.ACL_TABLE_NAME));
    }
  }

  @AfterAll
  static void stop() throws IOException {
    superuser.close();
    hbase.close();
  }

  /** Without early-out, HBase refuses no read, and hides the cells instead. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aQueryNeedsTheRightToReadAndAChangeBothRights(boolean earlyOut) throws IOException {
    TagStore.create(superuser, name, 4, null);
    try (Admin admin = superuser.getAdmin()) {
      admin.modifyTable(
          TableDescriptorBuilder.newBuilder(admin.getDescriptor(tables.index()))
              .setValue(AccessControlConstants.CF_ATTRIBUTE_EARLY_OUT, Boolean.toString(earlyOut))
              .build());
    }
    grant("designer", CREATE);
    grant("blind", CREATE, WRITE);
    grant("reader", READ);
    grant("writer", READ, WRITE);
    try (TagStore owned = TagStore.open(superuser, name)) {
      for (long uid = 1; uid <= 4; uid++) {
        owned.set(uid, CAR);
      }
      for (String user : List.of("designer", "blind")) {
        as(
            user,
            store -> {
              assertDenied(() -> store.count(CARS));
              assertDenied(() -> store.ids(CARS, 10));
              assertDenied(() -> store.get(1));
              assertDenied(() -> store.put(1, List.of(BOAT)));
              assertDenied(store::repair);
            });
      }
      assertDenied(() -> as("stranger", store -> store.count(CARS)));
      as(
          "reader",
          store -> {
            assertThat(store.count(CARS)).isEqualTo(4);
            assertThat(store.ids(CARS, 10)).containsExactly(1, 2, 3, 4);
            assertThat(store.get(1).orElseThrow()).containsExactly(CAR);
            assertDenied(() -> store.set(1, BOAT));
            assertDenied(() -> store.delete(2));
            assertDenied(store::repair);
          });
      assertThat(owned.ids(Audience.of("car AND NOT boat").allowingUnknownTags(), 10))
          .containsExactly(1, 2, 3, 4);

      as(
          "writer",
          store -> {
            store.put(1, List.of(BOAT));
            store.delete(2);
          });
      assertThat(owned.ids(CARS, 10)).containsExactly(3, 4);
      assertThat(owned.get(1).orElseThrow()).containsExactly(BOAT);
    }
  }

  @Test
  void aReaderSeesChangesThatReachedOnlyTheIndex() throws IOException {
    TagStore.create(superuser, name, 4, null);
    try (TagStore owned = TagStore.open(superuser, name)) {
      for (long uid = 1; uid <= 3; uid++) {
        owned.set(uid, CAR);
      }
    }
    grant("reader", READ);
    grant("halfway", tables.index(), READ, WRITE);
    as(
        "halfway",
        store -> {
          List<ThrowingCallable> changes =
              List.of(
                  () -> store.put(1, List.of(BOAT)),
                  () -> store.set(2, BOAT),
                  () -> store.remove(2, CAR),
                  () -> store.delete(3),
                  () -> store.set(4, CAR));
          changes.forEach(
              change -> assertThatThrownBy(change).hasMessageContaining("AccessDenied"));
        });
    as(
        "reader",
        store -> {
          assertThat(store.get(1).orElseThrow()).containsExactly(BOAT);
          assertThat(store.get(2).orElseThrow()).containsExactly(BOAT);
          assertThat(store.get(3)).isEmpty();
          assertThat(store.get(4).orElseThrow()).containsExactly(CAR);
        });
  }

  /** Every sync begins by creating the store if need be. */
  @Test
  void aWriterWhoMayNotCreateTablesFindsTheStoreThatIsThere() throws IOException {
    TagStore.create(superuser, name, 8, null);
    grant("writer", READ, WRITE);
    try (Connection writer = connectAs("writer")) {
      TagStore.create(writer, name, 4, null);
      try (Store store = Store.open(writer, name)) {
        assertThat(store.partitions()).hasSize(8);
      }
      assertDenied(() -> TagStore.create(writer, name, 8, "file:///another.jar"));
      assertDenied(() -> TagStore.create(writer, "another", 4, null));
      assertDenied(() -> TagStore.drop(writer, name));
    }
  }

  private interface Use {
    void of(TagStore store) throws IOException;
  }

  private void as(String user, Use use) throws IOException {
    try (Connection connection = connectAs(user);
        TagStore store = TagStore.open(connection, name)) {
      use.of(store);
    }
  }

  private void grant(String user, Permission.Action... actions) throws IOException {
    grant(user, tables.index(), actions);
    grant(user, tables.forward(), actions);
  }

  /** Returns once the servers know. */
  private static void grant(String user, TableName table, Permission.Action... actions)
      throws IOException {
    try (Admin admin = superuser.getAdmin()) {
      Permission permission = Permission.newBuilder(table).withActions(actions).build();
      admin.grant(new UserPermission(user, permission), /* mergeExistingPermissions= */ false);
      await()
          .atMost(PATIENCE)
          .until(() -> admin.hasUserPermissions(user, List.of(permission)).get(0));
    }
  }

  private static Connection connectAs(String user) throws IOException {
    Configuration settings = hbase.clientSettings();
    return ConnectionFactory.createConnection(
        settings, User.createUserForTesting(settings, user, new String[0]));
  }

  private static void assertDenied(ThrowingCallable call) {
    assertThatThrownBy(call).isInstanceOf(AccessDeniedException.class);
  }
}
