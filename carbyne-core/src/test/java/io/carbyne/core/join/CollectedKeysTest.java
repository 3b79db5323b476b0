package io.carbyne.core.join;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.connect.task.ResultLimit;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectedKeysTest {
  private static CollectedKeys cycling(long from, int distinct) {
    return CollectedKeys.of(
        LongStream.range(0, 10_000).mapToObj(i -> Value.of(from + i % distinct)).toList());
  }

  @Test
  void aFewKeysAreHeldOnceHoweverOftenTheyRepeat() {
    CollectedKeys keys = cycling(0, 25);
    keys.add(cycling(20, 25));

    assertThat(keys.count()).isEqualTo(45);
  }

  @Test
  void longStringsAreNotListed() {
    CollectedKeys keys =
        CollectedKeys.of(
            LongStream.range(0, 50).mapToObj(i -> Value.of(i + "x".repeat(100_000))).toList());

    assertThat(keys.bytes()).isEqualTo(50 * Long.BYTES);
    assertThat(keys.toFilter(1, Tasks.IN_THREAD)).isInstanceOf(Filter.JoinKeys.class);
  }

  @Test
  void keysAreGivenUpPastWhatAJobMayBringBack(@TempDir Path folder) {
    Table table = TestTables.create(folder, TableDefinition.of(TestTables.IDS));
    TestTables.append(table, TestTables.ids(0, 10_000));
    KeyCollector collector = new KeyCollector(List.of(new KeyCollector.Column(TestTables.ID, 64)));
    Function<ResultLimit, List<CollectedKeys>> keys =
        limit -> collector.collect(TestTables.scan(table), 0, Tasks.IN_THREAD, limit);

    assertThat(keys.apply(new ResultLimit(80_000))).map(CollectedKeys::count).containsOnly(10_000);
    assertThat(keys.apply(new ResultLimit(79_000))).isEmpty();
  }

  @Test
  void noKeyIsLostWhenTwoListsAreTooLongTogether() {
    CollectedKeys keys = cycling(0, 60);
    keys.add(cycling(100, 60));

    assertThat(keys.count()).isEqualTo(120);
  }
}
