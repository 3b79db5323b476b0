package io.carbyne.spark.write;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Overwrite;
import io.carbyne.core.txn.Partitions;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.read.Predicates;
import java.util.Arrays;
import java.util.function.Function;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.SupportsDynamicOverwrite;
import org.apache.spark.sql.connector.write.SupportsOverwriteV2;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what Spark asks of a write into a load. */
public final class Writes implements SupportsOverwriteV2, SupportsDynamicOverwrite {
  private static final Logger LOG = LoggerFactory.getLogger(Writes.class);

  private final TableDefinition definition;
  private final Function<Overwrite, Load> loads;
  private final Runnable afterCommit;
  private Overwrite overwrite = Overwrite.Whole.NOTHING;

  /** The function is called when the write runs, which an explained one never does. */
  public Writes(TableDefinition definition, Function<Overwrite, Load> loads, Runnable afterCommit) {
    this.afterCommit = afterCommit;
    this.definition = definition;
    this.loads = loads;
  }

  @Override
  public WriteBuilder truncate() {
    overwrite = Overwrite.Whole.EVERYTHING;
    return this;
  }

  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    overwrite = Overwrite.Whole.WRITTEN_PARTITIONS;
    return this;
  }

  @Override
  public WriteBuilder overwrite(Predicate[] predicates) {
    overwrite =
        new Predicates(definition.schema())
            .translateAll(predicates)
            .flatMap(filter -> Partitions.passing(definition, filter))
            .map(Overwrite.Chosen::new)
            .orElseThrow(
                () ->
                    CarbyneException.invalid(
                        "An overwrite replaces whole partitions, but %s does not choose them. Compare"
                            + " only partition columns with values.",
                        Arrays.toString(predicates)));
    return this;
  }

  @Override
  public Write build() {
    String operation = overwrite == Overwrite.Whole.NOTHING ? "INSERT" : "INSERT OVERWRITE";
    return new Write() {
      @Override
      public BatchWrite toBatch() {
        Load load = loads.apply(overwrite);
        return new SegmentWrite(
            load.plan(),
            parts -> {
              if (load.commit(operation, parts).skipped()) {
                LOG.warn(
                    "Skipped a write to {}, which has already taken its label or txnVersion.",
                    load.plan().storage().location());
              }
              afterCommit.run();
            },
            load::abort);
      }

      @Override
      public String description() {
        return "Carbyne " + operation;
      }
    };
  }
}
