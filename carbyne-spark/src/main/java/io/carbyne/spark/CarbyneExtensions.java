package io.carbyne.spark;

import io.carbyne.spark.catalyst.aggregate.TimeSeriesFunction;
import io.carbyne.spark.catalyst.bitmap.BitmapFunctions;
import io.carbyne.spark.catalyst.driver.CarbyneStrategy;
import io.carbyne.spark.catalyst.plan.PlanInCore;
import io.carbyne.spark.catalyst.scan.SkipPadding;
import io.carbyne.spark.catalyst.text.UnboundTextMatch;
import io.carbyne.spark.change.ChangeRules;
import io.carbyne.spark.change.ReplaceWhere;
import io.carbyne.spark.rules.CastText;
import io.carbyne.spark.rules.DistributeWrites;
import io.carbyne.spark.rules.OptionCheck;
import io.carbyne.spark.rules.Overwrites;
import io.carbyne.spark.rules.RefreshCached;
import io.carbyne.spark.sql.CarbyneParser;
import io.carbyne.spark.stream.StreamRules;
import io.carbyne.spark.stream.Streams;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.internal.SQLConf;
import scala.runtime.BoxedUnit;

/** Adds Carbyne's SQL and rules to a session, and its catalog unless the session has chosen one. */
public final class CarbyneExtensions implements SparkSessionExtensionsProvider {

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    Streams streams = new Streams();
    extensions.injectParser(
        (spark, next) ->
            new CarbyneParser(
                spark,
                next,
                streams,
                () -> installCatalog(spark),
                plan -> EarlyRules.afterParsing(spark, plan)));
    extensions.injectHintResolutionRule(
        spark -> {
          installCatalog(spark);
          return new EarlyRules(spark);
        });
    extensions.injectResolutionRule(
        spark -> {
          installCatalog(spark);
          return new EarlyRules.WhileResolving(spark);
        });
    extensions.injectResolutionRule(spark -> new CastText());
    extensions.injectPostHocResolutionRule(ReplaceWhere::new);
    extensions.injectPostHocResolutionRule(spark -> new Overwrites());
    extensions.injectCheckRule(OptionCheck::new);
    extensions.injectPlanNormalizationRule(RefreshCached::new);
    extensions.injectPreCBORule(spark -> new DistributeWrites());
    extensions.injectPostHocResolutionRule(StreamRules::new);
    ChangeRules.addTo(extensions);
    extensions.injectOptimizerRule(spark -> new SkipPadding());
    extensions.injectPreCBORule(PlanInCore::new);
    extensions.injectPlannerStrategy(CarbyneStrategy::new);
    UnboundTextMatch.addTo(extensions);
    TimeSeriesFunction.addTo(extensions);
    BitmapFunctions.addTo(extensions);
    return BoxedUnit.UNIT;
  }

  /** It is done again before each statement, since RESET undoes it. */
  private static void installCatalog(SparkSession spark) {
    SQLConf settings = spark.sessionState().conf();
    String key = SQLConf.V2_SESSION_CATALOG_IMPLEMENTATION().key();
    if (!settings.contains(key)) {
      settings.setConfString(key, CarbyneCatalog.class.getName());
    }
  }
}
