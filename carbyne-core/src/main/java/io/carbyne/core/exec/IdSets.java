package io.carbyne.core.exec;

import io.carbyne.core.bitmap.IdSet;
import io.carbyne.core.bitmap.IdSetCodec;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Each group's distinct ids. It takes integers, or the bitmaps that it gives. */
final class IdSets extends Accumulator {
  private static final int SET_BYTES = 80;

  private final List<IdSet> sets = new ArrayList<>();
  private long measuredBytes;

  /** At most this much has been added since. */
  private long addedBytes;

  IdSets() {
    super(Type.BINARY);
  }

  @Override
  long retainedBytes() {
    return measuredBytes + addedBytes + (long) SET_BYTES * sets.size();
  }

  @Override
  void add(Vector values, int[] groups, int groupCount) {
    while (sets.size() < groupCount) {
      sets.add(new IdSet());
    }
    for (int row = 0; row < values.size(); row++) {
      addedBytes += addTo(sets.get(groups[row]), values, row);
    }
    if (addedBytes > retainedBytes() / 4) {
      measuredBytes = sets.stream().mapToLong(IdSet::retainedBytes).sum();
      addedBytes = 0;
    }
  }

  private static long addTo(IdSet ids, Vector values, int row) {
    if (values.isNull(row)) {
      return 0;
    } else if (values instanceof BytesVector stored) {
      IdSet more = IdSetCodec.decode(stored.data(), stored.start(row), stored.end(row));
      ids.or(more);
      return more.retainedBytes();
    }
    return ids.add(((LongVector) values).get(row));
  }

  @Override
  Vector toVector(long[] groupRows, int groups) {
    FlatBytesVector results = new FlatBytesVector(type);
    sets.forEach(ids -> results.append(IdSetCodec.encode(ids)));
    return results;
  }

  @Override
  Vector eachAlone(Vector values) {
    if (values instanceof BytesVector) {
      return values;
    }
    FlatBytesVector results = new FlatBytesVector(type);
    for (int row = 0; row < values.size(); row++) {
      IdSet ids = new IdSet();
      addTo(ids, values, row);
      results.append(IdSetCodec.encode(ids));
    }
    return results;
  }
}
