package io.carbyne.flink;

import io.carbyne.format.CarbyneException;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.InputFormatSourceFunction;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamSource;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.streaming.api.transformations.WithBoundedness;

/** Refuses a job whose checkpoints would not let the sink commit each row once. */
final class CheckpointSettings {
  private CheckpointSettings() {}

  static void check(DataStream<?> input, TableLocation table) {
    StreamExecutionEnvironment job = input.getExecutionEnvironment();
    CheckpointConfig checkpoints = job.getCheckpointConfig();
    ConfigOption<Boolean> finalCheckpoint =
        CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH;
    if (!checkpoints.isCheckpointingEnabled()) {
      requireEnd(input, table);
    } else if (checkpoints.getCheckpointingConsistencyMode() != CheckpointingMode.EXACTLY_ONCE) {
      throw CarbyneException.invalid(
          "With %s at %s, a restart could add rows twice. Set it to EXACTLY_ONCE.",
          CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE.key(),
          checkpoints.getCheckpointingConsistencyMode());
    } else if (!job.getConfiguration().get(finalCheckpoint)) {
      throw CarbyneException.invalid(
          "With %s off, the last rows of a job would never be committed. Set it to true.",
          finalCheckpoint.key());
    }
  }

  private static void requireEnd(DataStream<?> input, TableLocation table) {
    for (Transformation<?> step : input.getTransformation().getTransitivePredecessors()) {
      if (step instanceof WithBoundedness source
          && source.getBoundedness() != Boundedness.BOUNDED
          && !readsInputFormat(step)) {
        throw CarbyneException.invalid(
            "The source %s is unbounded and the job takes no checkpoints, so it would never commit a row to %s. Set %s, as to '1 min', or call enableCheckpointing.",
            step.getName(), table, CheckpointingOptions.CHECKPOINTING_INTERVAL.key());
      }
    }
  }

  /**
   * Whether a source reads an input format, as VALUES does. Such a source ends, although Flink
   * reports it as unbounded in streaming mode.
   */
  private static boolean readsInputFormat(Transformation<?> step) {
    return step instanceof LegacySourceTransformation<?> legacy
        && legacy.getOperatorFactory() instanceof SimpleOperatorFactory<?> factory
        && factory.getOperator() instanceof StreamSource<?, ?> source
        && source.getUserFunction() instanceof InputFormatSourceFunction<?>;
  }
}
