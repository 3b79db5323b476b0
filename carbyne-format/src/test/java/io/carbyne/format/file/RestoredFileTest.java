package io.carbyne.format.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.DiskCache;
import io.carbyne.format.storage.ReadMemory;
import io.carbyne.format.testing.CountedSource;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestoredFileTest {
  @Test
  void aCacheOnDiskForgetsADamagedStart(@TempDir Path directory) {
    Schema schema = Schema.of(Field.of(1, "number", Type.BIGINT));
    byte[] sound = TestFiles.write(schema, List.of(List.of(1L)), WriteOptions.DEFAULTS);
    DiskCache cache = new DiskCache(directory, DiskCache.DEFAULT_BYTES);
    for (int at = 0; at < FileFormat.PREAMBLE_BYTES; at++) {
      String reader = "reader " + at;
      Function<byte[], DataFileReader> open =
          bytes ->
              DataFileReader.open(cache.open(new CountedSource(bytes), reader, new ReadMemory()));
      byte[] damaged = sound.clone();
      damaged[at] ^= 0x40;
      assertThatThrownBy(() -> open.apply(damaged)).isInstanceOf(CarbyneException.class);
      try (DataFileReader restored = open.apply(sound)) {
        assertThat(restored.schema()).isEqualTo(schema);
      }
    }
  }
}
