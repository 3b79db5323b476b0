package io.carbyne.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.connect.CatalogCaches;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.index.LookupCache;
import io.carbyne.core.testing.SharedTable;
import io.carbyne.format.storage.ByteRange;
import io.carbyne.format.storage.DiskCache;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.RangeSource;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.trino.filesystem.Location;
import io.trino.filesystem.local.LocalFileSystem;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.security.ConnectorIdentity;
import io.trino.spi.type.TypeOperators;
import io.trino.testing.TestingConnectorSession;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables behind one of Trino's file systems, with no server. */
class StorageTest {
  private static final String LOCATION = "local:///" + SharedTable.NAME;

  private final Warehouses warehouses =
      new Warehouses(
          "local:///", user -> new LocalFileSystem(SharedTable.warehouse()), Optional.empty());

  private static ConnectorSession session(String user) {
    return TestingConnectorSession.builder().setIdentity(ConnectorIdentity.ofUser(user)).build();
  }

  private LookupCache cacheOf(String user) {
    return CatalogCaches.of(warehouses.catalogOf(session(user)));
  }

  private TableHandle tableOf(String user) {
    return warehouses.table(session(user), warehouses.storage(session(user), LOCATION));
  }

  @Test
  void threadsThatReadOneFileEachGetTheirOwnRange(@TempDir Path folder) throws IOException {
    int count = 100_000;
    ByteBuffer numbers = ByteBuffer.allocate(count * Integer.BYTES);
    IntStream.range(0, count).forEach(numbers::putInt);
    Files.write(folder.resolve("numbers"), numbers.array());
    RangeSource file =
        new TrinoStorage.Ranges(
            new LocalFileSystem(folder).newInputFile(Location.of("local:///numbers")),
            numbers.capacity());
    byte[] read = new byte[numbers.capacity()];
    IntStream.range(0, count)
        .parallel()
        .map(number -> number * Integer.BYTES)
        .forEach(at -> file.read(at, read, at, Integer.BYTES));
    assertThat(ByteBuffer.wrap(read).mismatch(numbers.flip())).isEqualTo(-1);
  }

  @Test
  void theCacheOnDiskServesOnlyTheUserWhoFilledIt(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("file"), new byte[] {7});
    Warehouses cached =
        new Warehouses(
            "local:///",
            user -> new LocalFileSystem(folder),
            Optional.of(new DiskCache(folder.resolve("cache"), DiskCache.DEFAULT_BYTES)));
    Function<String, byte[]> readAs =
        user -> {
          try (InputFile input = cached.storage(session(user), "local:///").open("file", 1)) {
            return input.read(List.of(new ByteRange(0, 1))).get(0);
          }
        };
    assertThat(readAs.apply("alice")).containsExactly(7);
    Files.delete(file);
    assertThat(readAs.apply("alice")).containsExactly(7);
    assertThatThrownBy(() -> readAs.apply("bob")).hasMessageContaining("There is no file");
  }

  @Test
  void whatOneUserLookedUpIsNotServedToAnother() {
    LookupCache cache = cacheOf("alice");
    cache.put("file", 0, "block", 1);
    assertThat(cacheOf("alice").get("file", 0)).isEqualTo("block");
    assertThat(cacheOf("bob").get("file", 0)).isNull();
  }

  @Test
  void aSplitReportsWhatItReadsAhead() throws IOException {
    assertThat(bytesReported(LOCATION))
        .isGreaterThan(bytesReported(SharedTable.folder().toString()) + 1000);
  }

  private long bytesReported(String location) throws IOException {
    TableHandle table = tableOf("alice");
    Field id = table.snapshot().definition().column("id");
    byte[] split =
        ScanPlan.PLANNER
            .splits(table.scan(table.snapshot()).select(Schema.of(id)), 1)
            .getFirst()
            .encode();
    AtomicLong bytes = new AtomicLong();
    try (ConnectorPageSource pages =
        new PageSources(warehouses, new TrinoTypes(new TypeOperators()))
            .createPageSource(
                null,
                session("alice"),
                new TrinoSplit(split, false),
                new TrinoTableHandle(location),
                Optional.empty(),
                List.of(new ColumnPath(id, List.of())),
                DynamicFilter.EMPTY,
                bytes::set)) {
      assertThat(pages.getNextSourcePage()).isNotNull();
      return bytes.get();
    }
  }
}
