package io.carbyne.spark.catalyst;

import io.carbyne.format.CarbyneException;
import io.carbyne.spark.carbondata.SessionSettings;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.catalyst.stream.TableSink;
import io.carbyne.spark.options.TableOptions;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.SetCommand;
import org.apache.spark.sql.execution.streaming.sources.WriteToMicroBatchDataSourceV1;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** Checks the options and settings that Spark never shows to a table. */
public record OptionCheck(SparkSession spark) implements Function1<LogicalPlan, BoxedUnit> {
  @Override
  public BoxedUnit apply(LogicalPlan plan) {
    if (plan instanceof SetCommand set) {
      Scala.optional(set.kv())
          .filter(pair -> pair._2().isDefined())
          .ifPresent(pair -> checkSetting(pair._1(), pair._2().get()));
    } else if (plan instanceof WriteToMicroBatchDataSourceV1 write
        && write.sink() instanceof TableSink) {
      // Spark shows a stream's options no sooner than this, just before its first batch.
      Map<String, String> options = Scala.map(write.writeOptions());
      TableOptions.check(TableOptions.Use.WRITE_STREAM, TableOptions.withoutTarget(options));
    }
    return BoxedUnit.UNIT;
  }

  private void checkSetting(String key, String value) {
    SessionSettings.check(key, value);
    SessionSettings.tableOfChosenSegments(spark, key, value)
        .filter(table -> table.size() != 3 || !TableName.exists(spark, table))
        .ifPresent(
            table -> {
              throw CarbyneException.invalid(
                  "%s names no table. Write %s[<catalog>.]<database>.<table>.",
                  key, SessionSettings.CHOSEN_SEGMENTS);
            });
  }
}
