package io.carbyne.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.carbyne.api.Carbyne;
import io.carbyne.api.CarbyneTable;
import io.carbyne.api.Column;
import io.carbyne.api.ColumnType;
import io.carbyne.api.MaintenanceReport;
import io.carbyne.api.RowWriter;
import io.carbyne.api.TableSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaintainTest {
  private static final TableSpec IDS = TableSpec.of(Column.of("id", ColumnType.BIGINT));

  private final Carbyne carbyne = Carbyne.create();

  @TempDir Path warehouse;

  private CarbyneTable withLoads(String folder, TableSpec spec) {
    CarbyneTable table = carbyne.createTable(warehouse.resolve(folder).toString(), spec);
    for (long id = 0; id < 8; id++) {
      try (RowWriter writer = table.append()) {
        writer.write(id);
        writer.commit();
      }
    }
    return table;
  }

  @Test
  void everyTableIsMaintainedWhateverBecomesOfTheOthers() throws IOException {
    withLoads("damaged", IDS);
    Files.writeString(warehouse.resolve("damaged/_log/0000000000000000008"), "damage");
    withLoads("frozen", IDS.property("MAINTENANCE", "off"));
    CarbyneTable orders = withLoads("sales.db/orders", IDS);
    CarbyneTable tidy = withLoads("sales.db/tidy", IDS.property("MAINTENANCE", "auto"));
    assertThat(tidy.version()).isEqualTo(9);

    assertThat(Carbyne.create().maintain(warehouse.toString()))
        .map(
            MaintenanceReport::table,
            MaintenanceReport::filesCompacted,
            report -> report.skipped().isPresent(),
            report -> report.failures().size())
        .containsExactly(
            tuple("default.damaged", 0L, false, 1),
            tuple("default.frozen", 0L, true, 0),
            tuple("sales.orders", 8L, false, 0),
            tuple("sales.tidy", 0L, false, 0));
    assertThat(orders.scan().count()).isEqualTo(8);
  }
}
