package io.carbyne.spark.write;

import io.carbyne.core.connect.InsertOperation;
import io.carbyne.core.connect.OverwriteScope;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.read.Predicates;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.SupportsDynamicOverwrite;
import org.apache.spark.sql.connector.write.SupportsOverwriteV2;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Translates Spark's append or overwrite to the core's insert operation. */
public final class Writes implements SupportsOverwriteV2, SupportsDynamicOverwrite {
  private static final Logger LOG = LoggerFactory.getLogger(Writes.class);

  private final TableDefinition definition;
  private final Function<Optional<OverwriteScope>, InsertOperation> inserts;
  private final Runnable afterCommit;
  private @Nullable OverwriteScope overwrite;

  /** {@code inserts} is called only when the write runs, so EXPLAIN never begins an insert. */
  public Writes(
      TableDefinition definition,
      Function<Optional<OverwriteScope>, InsertOperation> inserts,
      Runnable afterCommit) {
    this.afterCommit = afterCommit;
    this.definition = definition;
    this.inserts = inserts;
  }

  @Override
  public WriteBuilder truncate() {
    overwrite = OverwriteScope.ENTIRE_TABLE;
    return this;
  }

  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    overwrite = OverwriteScope.WRITTEN_PARTITIONS;
    return this;
  }

  @Override
  public WriteBuilder overwrite(Predicate[] predicates) {
    overwrite =
        new Predicates(definition.schema())
            .translateAll(predicates)
            .flatMap(condition -> OverwriteScope.partitionsPassing(definition, condition))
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
    String operation = overwrite == null ? "INSERT" : "INSERT OVERWRITE";
    return new Write() {
      @Override
      public BatchWrite toBatch() {
        InsertOperation insert = inserts.apply(Optional.ofNullable(overwrite));
        return new SegmentWrite(
            insert.handle(),
            messages -> {
              if (insert.commit(messages).skipped()) {
                LOG.warn(
                    "Skipped a write to {}, which has already taken its label or txnVersion.",
                    insert.handle().storage().location());
              }
              afterCommit.run();
            },
            insert::abort);
      }

      @Override
      public String description() {
        return "Carbyne " + operation;
      }
    };
  }
}
