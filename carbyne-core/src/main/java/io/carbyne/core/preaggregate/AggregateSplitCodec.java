package io.carbyne.core.preaggregate;

import io.carbyne.core.aggregate.AggregateSplit;
import io.carbyne.core.expr.ExprCodec;
import io.carbyne.core.proto.FilePartProto;
import io.carbyne.core.proto.PartialsProto;
import io.carbyne.core.scan.FilterCodec;
import io.carbyne.core.scan.RowSplitCodec;
import io.carbyne.format.file.RowRange;
import io.carbyne.format.file.SchemaCodec;
import io.carbyne.format.storage.Storage;
import java.util.ArrayList;
import java.util.List;

/**
 * Converts one task's partial aggregation to and from protobuf. An engine's fallback is code, so it
 * is not encoded.
 */
public final class AggregateSplitCodec {
  private AggregateSplitCodec() {}

  public static PartialsProto encode(AggregateSplit split) {
    PartialsProto.Builder proto =
        PartialsProto.newBuilder().setAggregation(ExprCodec.encode(split.aggregation()));
    if (!(split.rows() instanceof StoredRows stored)) {
      return proto
          .setRows(RowSplitCodec.encode(((AggregateSplit.OfTable) split.rows()).split()))
          .build();
    }
    PartialsProto.StoredRows.Builder rows =
        PartialsProto.StoredRows.newBuilder()
            .setName(stored.name())
            .setProjection(SchemaCodec.encode(stored.projection()));
    for (StoredRows.Part part : stored.parts()) {
      rows.addParts(
          PartialsProto.StoredRows.Part.newBuilder()
              .setRows(
                  RowSplitCodec.encode(part.path(), part.length(), part.checksum(), part.rows()))
              .setFilter(FilterCodec.encode(part.filter())));
    }
    return proto.setStoredRows(rows).build();
  }

  public static AggregateSplit decode(PartialsProto proto, Storage storage) {
    AggregateSplit.Rows rows =
        proto.hasRows()
            ? new AggregateSplit.OfTable(RowSplitCodec.decode(proto.getRows(), storage))
            : decode(proto.getStoredRows(), storage);
    return new AggregateSplit(rows, ExprCodec.decode(proto.getAggregation()), null);
  }

  private static StoredRows decode(PartialsProto.StoredRows proto, Storage storage) {
    List<StoredRows.Part> parts = new ArrayList<>();
    for (PartialsProto.StoredRows.Part part : proto.getPartsList()) {
      FilePartProto file = part.getRows();
      parts.add(
          new StoredRows.Part(
              file.getPath(),
              file.getLength(),
              file.getFooterChecksum(),
              new RowRange(file.getFirstRow(), file.getEndRow()),
              FilterCodec.decode(part.getFilter())));
    }
    return new StoredRows(
        proto.getName(), storage, SchemaCodec.decode(proto.getProjection(), "a split"), parts);
  }
}
