package io.carbyne.spark.catalyst;

import io.carbyne.spark.catalyst.aggregate.TimeSeriesFunction;
import io.carbyne.spark.catalyst.bitmap.BitmapFunctions;
import io.carbyne.spark.catalyst.change.ReadChangeFeed;
import io.carbyne.spark.catalyst.change.ReplaceWhere;
import io.carbyne.spark.catalyst.change.RerunWrites;
import io.carbyne.spark.catalyst.change.RowLossCheck;
import io.carbyne.spark.catalyst.exec.CarbyneStrategy;
import io.carbyne.spark.catalyst.exec.ShowLayout;
import io.carbyne.spark.catalyst.plan.PlanInCore;
import io.carbyne.spark.catalyst.scan.SkipPadding;
import io.carbyne.spark.catalyst.sql.CarbyneParser;
import io.carbyne.spark.catalyst.stream.StreamRules;
import io.carbyne.spark.catalyst.text.UnboundTextMatch;
import io.carbyne.spark.catalyst.write.CastText;
import io.carbyne.spark.catalyst.write.DistributeWrites;
import io.carbyne.spark.catalyst.write.Overwrites;
import io.carbyne.spark.catalyst.write.ShuffleByCell;
import io.carbyne.spark.catalyst.write.WriterCalls;
import io.carbyne.spark.stream.Streams;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.internal.SQLConf;

/** The list of all that Carbyne adds to Spark's parser, analyzer, optimizer and planner. */
public record CatalystRules(Class<? extends CatalogPlugin> sessionCatalog) {
  public void addTo(SparkSessionExtensions extensions) {
    Streams streams = new Streams();
    WriterCalls calls = new WriterCalls();
    AtomicReference<Object> lastAnalysis = new AtomicReference<>(new Object());
    extensions.injectParser(
        (spark, next) ->
            new CarbyneParser(
                spark,
                next,
                streams,
                calls,
                () -> installCatalog(spark),
                plan -> EarlyRules.afterParsing(spark, calls, plan)));
    extensions.injectHintResolutionRule(
        spark -> {
          installCatalog(spark);
          return new EarlyRules(spark, calls);
        });
    extensions.injectResolutionRule(
        spark -> {
          installCatalog(spark);
          return new EarlyRules.WhileResolving(spark, calls);
        });
    extensions.injectResolutionRule(spark -> new CastText());
    extensions.injectResolutionRule(spark -> new ReadChangeFeed.OfReader());
    extensions.injectPostHocResolutionRule(ReplaceWhere::new);
    extensions.injectPostHocResolutionRule(spark -> new Overwrites());
    extensions.injectCheckRule(OptionCheck::new);
    extensions.injectPlanNormalizationRule(RefreshCached::new);
    extensions.injectPreCBORule(spark -> new DistributeWrites());
    extensions.injectPlannerStrategy(spark -> new ShuffleByCell.Strategy());
    extensions.injectPostHocResolutionRule(StreamRules::new);
    extensions.injectPostHocResolutionRule(LateRowChanges::new);
    extensions.injectPostHocResolutionRule(spark -> new RerunWrites.Remember());
    extensions.injectPostHocResolutionRule(spark -> new LoadOnce(lastAnalysis));
    extensions.injectCheckRule(RowLossCheck::new);
    extensions.injectPlannerStrategy(RerunWrites::new);
    extensions.injectOptimizerRule(spark -> new SkipPadding());
    extensions.injectPreCBORule(PlanInCore::new);
    extensions.injectPlannerStrategy(CarbyneStrategy::new);
    extensions.injectPlannerStrategy(spark -> new ShowLayout());
    UnboundTextMatch.addTo(extensions);
    TimeSeriesFunction.addTo(extensions);
    BitmapFunctions.addTo(extensions);
  }

  /**
   * Sets the session's catalog unless it has one. This runs before each statement, since RESET
   * removes the setting.
   */
  private void installCatalog(SparkSession spark) {
    SQLConf settings = spark.sessionState().conf();
    String key = SQLConf.V2_SESSION_CATALOG_IMPLEMENTATION().key();
    if (!settings.contains(key)) {
      settings.setConfString(key, sessionCatalog.getName());
    }
  }
}
