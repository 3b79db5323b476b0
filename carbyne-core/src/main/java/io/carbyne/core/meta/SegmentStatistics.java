package io.carbyne.core.meta;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.ExtensionRegistryLite;
import com.google.protobuf.UnsafeByteOperations;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.StatisticsCodec;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.proto.StatisticsProto;
import io.carbyne.format.type.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A segment's statistics by field id. They stay encoded, since a snapshot holds those of every
 * field of every segment, and a query asks for few.
 */
public final class SegmentStatistics {
  public static final SegmentStatistics NONE = of(Map.of());

  private final byte[] encoded;

  /**
   * For each field, its id in the high 32 bits and its message's offset in the low 32 bits, in
   * ascending order.
   */
  private final long[] places;

  /** Null unless the statistics were read from the log. */
  private final @Nullable Origin origin;

  /** The log file, and the field that each place belongs to. */
  private record Origin(String source, List<Field> fields) {}

  public static SegmentStatistics of(Map<Integer, Statistics> fields) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    try {
      for (Map.Entry<Integer, Statistics> field : new TreeMap<>(fields).entrySet()) {
        out.writeUInt32NoTag(field.getKey());
        out.writeMessageNoTag(StatisticsCodec.encode(field.getValue()));
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new SegmentStatistics(bytes.toByteArray(), null);
  }

  /**
   * Wraps statistics read from the log. They must be empty, or cover exactly the given fields,
   * which are in ascending order of id.
   */
  public static SegmentStatistics stored(byte[] encoded, List<Field> fields, String source) {
    if (encoded.length == 0) {
      return NONE;
    }
    SegmentStatistics statistics = new SegmentStatistics(encoded, new Origin(source, fields));
    boolean same = statistics.places.length == fields.size();
    for (int at = 0; same && at < fields.size(); at++) {
      same = statistics.idAt(at) == fields.get(at).id();
    }
    if (!same) {
      throw new IllegalArgumentException(
          "a segment's statistics are not those of its schema's fields");
    }
    return statistics;
  }

  private SegmentStatistics(byte[] encoded, @Nullable Origin origin) {
    this.encoded = encoded;
    this.origin = origin;
    LongStream.Builder found = LongStream.builder();
    CodedInputStream in = CodedInputStream.newInstance(encoded);
    try {
      while (!in.isAtEnd()) {
        found.add((long) in.readUInt32() << Integer.SIZE | in.getTotalBytesRead());
        in.skipRawBytes(in.readUInt32());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.places = found.build().toArray();
  }

  public ByteString encode() {
    return UnsafeByteOperations.unsafeWrap(encoded);
  }

  /** Null if the segment's files lack the field. */
  public @Nullable Statistics get(int fieldId) {
    int at = find(fieldId);
    return at < 0 ? null : decode(at);
  }

  /** Whether stored statistics are valid for the type of a field. */
  public boolean suit(int fieldId, StatisticsProto proto) {
    int at = find(fieldId);
    return at >= 0 && suitAt(at, proto);
  }

  private boolean suitAt(int at, StatisticsProto proto) {
    return origin == null || StatisticsCodec.fits(proto, origin.fields.get(at).type().layout());
  }

  private int find(int fieldId) {
    // A message never starts at 0, so the search ends just before the field's place.
    int at = -Arrays.binarySearch(places, (long) fieldId << Integer.SIZE) - 1;
    return at < places.length && idAt(at) == fieldId ? at : -1;
  }

  public Map<Integer, Statistics> all() {
    return IntStream.range(0, places.length)
        .boxed()
        .collect(Collectors.toMap(this::idAt, this::decode));
  }

  private int idAt(int at) {
    return (int) (places[at] >> Integer.SIZE);
  }

  private Statistics decode(int at) {
    int start = (int) places[at];
    CodedInputStream in = CodedInputStream.newInstance(encoded, start, encoded.length - start);
    try {
      StatisticsProto proto =
          in.readMessage(StatisticsProto.parser(), ExtensionRegistryLite.getEmptyRegistry());
      if (!suitAt(at, proto)) {
        throw new IOException("they do not suit the column's type");
      }
      return StatisticsCodec.decode(proto);
    } catch (IOException e) {
      throw new CarbyneException(
          ErrorCode.CORRUPT,
          "The log file %s has damaged statistics of column %s. Restore it from a copy."
              .formatted(requireNonNull(origin).source, origin.fields.get(at).name()),
          e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SegmentStatistics that && Arrays.equals(encoded, that.encoded);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(encoded);
  }
}
