package io.carbyne.core.connect;

import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.exec.Aggregator;
import io.carbyne.core.exec.Projector;
import io.carbyne.core.expr.Aggregation;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.ExprCodec;
import io.carbyne.core.preaggregate.AggregateSplitCodec;
import io.carbyne.core.proto.ExprProto;
import io.carbyne.core.proto.SplitProto;
import io.carbyne.core.scan.RowSplit;
import io.carbyne.core.scan.RowSplitCodec;
import io.carbyne.format.file.ScanMetrics;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.io.Serializable;
import java.util.List;

/** The kinds of work that a {@link Split} holds. */
sealed interface SplitWork extends Serializable {
  List<Expr.Column> output();

  BatchReader open(ScanMetrics metrics);

  SplitProto encode();

  static SplitWork decode(SplitProto proto, Storage storage) {
    return switch (proto.getFormCase()) {
      case ROWS -> new Rows(RowSplitCodec.decode(proto.getRows(), storage));
      case PARTIALS -> new Partials(AggregateSplitCodec.decode(proto.getPartials(), storage));
      case AGGREGATE ->
          new Aggregate(
              storage,
              proto.getAggregate().getPartsList().stream()
                  .map(part -> AggregateSplitCodec.decode(part, storage))
                  .toList(),
              ExprCodec.decode(proto.getAggregate().getAggregation()),
              columns(proto.getAggregate().getOutputList()));
      case ROW ->
          new Row(
              ExprCodec.decode(proto.getRow().getValuesList()),
              columns(proto.getRow().getOutputList()));
      case FORM_NOT_SET ->
          throw Messages.damaged("a split", new IllegalArgumentException("an unknown form"));
    };
  }

  private static List<Expr.Column> columns(List<ExprProto> protos) {
    return ExprCodec.decode(protos).stream().map(Expr.Column.class::cast).toList();
  }

  /** Reads a table's rows. */
  record Rows(RowSplit split) implements SplitWork {
    @Override
    public List<Expr.Column> output() {
      return split.projection().fields().stream().map(Expr.Column::of).toList();
    }

    @Override
    public BatchReader open(ScanMetrics metrics) {
      return split.open(metrics);
    }

    @Override
    public SplitProto encode() {
      return SplitProto.newBuilder().setRows(RowSplitCodec.encode(split)).build();
    }
  }

  /** Gives partial results for the engine to merge. Their slots are their positions. */
  record Partials(AggregateSplit split) implements SplitWork {
    @Override
    public List<Expr.Column> output() {
      return split.aggregation().partials().fields().stream().map(Expr.Column::of).toList();
    }

    @Override
    public BatchReader open(ScanMetrics metrics) {
      return split.open(Aggregator.Aim.SAVE_WORK, Aggregator.MEMORY, metrics);
    }

    @Override
    public SplitProto encode() {
      return SplitProto.newBuilder().setPartials(AggregateSplitCodec.encode(split)).build();
    }
  }

  /** Computes partial results on all of the worker's free cores, and merges them. */
  record Aggregate(
      Storage storage,
      List<AggregateSplit> parts,
      Aggregation aggregation,
      List<Expr.Column> output)
      implements SplitWork {
    @Override
    public BatchReader open(ScanMetrics metrics) {
      return new MergedGroups(this, metrics);
    }

    @Override
    public SplitProto encode() {
      return SplitProto.newBuilder()
          .setAggregate(
              SplitProto.Aggregate.newBuilder()
                  .addAllParts(parts.stream().map(AggregateSplitCodec::encode).toList())
                  .setAggregation(ExprCodec.encode(aggregation))
                  .addAllOutput(ExprCodec.encode(output)))
          .build();
    }
  }

  /** Gives one row of constants. */
  record Row(List<Expr> values, List<Expr.Column> output) implements SplitWork {
    @Override
    public BatchReader open(ScanMetrics metrics) {
      return BatchReader.lazily(
          () -> new Projector(values, List.of()).apply(new Batch(List.of(), 1)));
    }

    @Override
    public SplitProto encode() {
      return SplitProto.newBuilder()
          .setRow(
              SplitProto.Row.newBuilder()
                  .addAllValues(ExprCodec.encode(values))
                  .addAllOutput(ExprCodec.encode(output)))
          .build();
    }
  }
}
