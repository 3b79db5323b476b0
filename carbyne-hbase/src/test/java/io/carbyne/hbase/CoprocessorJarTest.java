package io.carbyne.hbase;

import static io.carbyne.hbase.testing.SharedHBase.CONNECTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbyne.hbase.client.StoreTables;
import io.carbyne.hbase.testing.SharedHBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.coprocessor.CoprocessorHost;
import org.apache.hadoop.hbase.util.CoprocessorClassLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The jars here are empty, since the servers also find the endpoint on the tests' class path. */
class CoprocessorJarTest {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Audience CARS = Audience.of("car");

  @TempDir Path folder;

  private final String name = SharedHBase.newName();
  private final TableName index = StoreTables.of(name).index();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLostJarStopsOnlyItsStoreUntilItIsBack(boolean madeByFirstRelease) throws Exception {
    Path jar = jar("tags.jar");
    TagStore.create(CONNECTION, name, 4, jar.toUri().toString());
    try (Admin admin = CONNECTION.getAdmin();
        TagStore store = TagStore.open(CONNECTION, name)) {
      if (madeByFirstRelease) {
        admin.modifyTable(describe(admin).removeValue(CoprocessorHost.ABORT_ON_ERROR_KEY).build());
        TagStore.create(CONNECTION, name, 4, null);
      }
      store.set(1, Tag.of("car"));

      Future<Void> opening = reopenWithout(jar, admin);
      // The master pauses after a server has failed to open a region.
      await().atMost(PATIENCE).until(() -> admin.getProcedures().contains("WAITING_TIMEOUT"));
      jar("tags.jar");
      opening.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      assertThat(admin.getRegionServers()).hasSize(2);
      assertThat(store.ids(CARS, 10)).containsExactly(1);
    } finally {
      TagStore.drop(CONNECTION, name);
    }
  }

  @Test
  void aRegionThatOpenedWithoutTheJarIsNamedAndAnotherJarMendsIt() throws Exception {
    Path jar = jar("first.jar");
    TagStore.create(CONNECTION, name, 4, jar.toUri().toString());
    try (Admin admin = CONNECTION.getAdmin();
        TagStore store = TagStore.open(CONNECTION, name)) {
      store.set(1, Tag.of("car"));
      assertThatThrownBy(() -> TagStore.create(CONNECTION, name, 4, "file:///absent/tags.jar"))
          .hasMessageContainingAll("cannot load", "/absent/tags.jar");

      admin.modifyTable(describe(admin).setValue("hbase.table.sanity.checks", "false").build());
      reopenWithout(jar, admin).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      assertThatThrownBy(() -> store.count(CARS))
          .isInstanceOf(TagStoreException.class)
          .hasMessageContainingAll("has not loaded the coprocessor", index.toString());

      TagStore.create(CONNECTION, name, 4, jar("second.jar").toUri().toString());
      assertThat(store.ids(CARS, 10)).containsExactly(1);
    } finally {
      TagStore.drop(CONNECTION, name);
    }
  }

  private TableDescriptorBuilder describe(Admin admin) throws IOException {
    return TableDescriptorBuilder.newBuilder(admin.getDescriptor(index));
  }

  private Future<Void> reopenWithout(Path jar, Admin admin) throws IOException {
    admin.disableTable(index);
    Files.delete(jar);
    // As on a server that has restarted.
    CoprocessorClassLoader.clearCache();
    return admin.enableTableAsync(index);
  }

  private Path jar(String fileName) throws IOException {
    Path jar = folder.resolve(fileName);
    new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
    return jar;
  }
}
