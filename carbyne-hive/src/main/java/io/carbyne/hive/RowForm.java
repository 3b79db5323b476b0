package io.carbyne.hive;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.WideDecimals;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.StructVector;
import io.carbyne.format.vector.Vector;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.HiveVarcharWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.io.TimestampLocalTZWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/** Returns one row at a time, for fetch tasks and for plans that Hive cannot vectorize. */
record RowForm(ZoneId zone, Projection columns) implements Rows.Form {
  @Override
  public Writable create() {
    return new ObjectWritable();
  }

  @Override
  public int fill(Writable into, Batch batch, int row) {
    @Nullable Object[] cells = new Object[columns.table().fields().size()];
    for (int i = 0; i < columns.places().size(); i++) {
      cells[columns.places().get(i)] = cell(columns.field(i), batch.column(i), row);
    }
    ((ObjectWritable) into).set(cells);
    return 1;
  }

  private @Nullable Object cell(Field field, Vector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    long number = vector instanceof LongVector longs ? longs.get(row) : 0;
    List<Field> children = field.type().children();
    return switch (HiveTypes.kindOf(field)) {
      case BOOLEAN -> new BooleanWritable(number != 0);
      case TINYINT -> new ByteWritable((byte) number);
      case SMALLINT -> new ShortWritable((short) number);
      case INT -> new IntWritable((int) number);
      case BIGINT -> new LongWritable(number);
      case FLOAT -> new FloatWritable(Float.intBitsToFloat((int) number));
      case DOUBLE -> new DoubleWritable(Double.longBitsToDouble(number));
      case DECIMAL -> decimal(field, vector, row, new HiveDecimalWritable());
      case DATE -> new DateWritableV2((int) number);
      case TIMESTAMP -> new TimestampLocalTZWritable(new TimestampTZ(instant(number).atZone(zone)));
      case TIMESTAMP_NTZ -> new TimestampWritableV2(wallClock(instant(number)));
      case STRING -> text(vector, row);
      case CHAR ->
          new HiveCharWritable(
              new HiveChar(text(vector, row).toString(), field.type().precision()));
      case VARCHAR ->
          new HiveVarcharWritable(
              new HiveVarchar(text(vector, row).toString(), field.type().precision()));
      case BINARY -> new BytesWritable(((BytesVector) vector).copy(row));
      case ARRAY -> entries(children.get(0), (ListVector) vector, 0, row);
      case MAP -> {
        Iterator<@Nullable Object> values =
            entries(children.get(1), (ListVector) vector, 1, row).iterator();
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        entries(children.get(0), (ListVector) vector, 0, row)
            .forEach(key -> map.put(key, values.next()));
        yield map;
      }
      case STRUCT -> {
        List<@Nullable Object> fields = new ArrayList<>();
        for (int i = 0; i < children.size(); i++) {
          fields.add(cell(children.get(i), ((StructVector) vector).child(i), row));
        }
        yield fields;
      }
    };
  }

  private List<@Nullable Object> entries(Field field, ListVector lists, int child, int row) {
    List<@Nullable Object> entries = new ArrayList<>(lists.length(row));
    for (int entry = lists.start(row); entry < lists.end(row); entry++) {
      entries.add(cell(field, lists.child(child), entry));
    }
    return entries;
  }

  private static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  private static Timestamp wallClock(Instant time) {
    return Timestamp.ofEpochSecond(time.getEpochSecond(), time.getNano());
  }

  private static Text text(Vector vector, int row) {
    BytesVector bytes = (BytesVector) vector;
    Text text = new Text();
    text.set(bytes.data(), bytes.start(row), bytes.length(row));
    return text;
  }

  static HiveDecimalWritable decimal(
      Field field, Vector vector, int row, HiveDecimalWritable into) {
    if (vector instanceof BytesVector wide) {
      into.setFromBigIntegerBytesAndScale(
          WideDecimals.toBigInteger(wide.data(), wide.start(row)).toByteArray(),
          field.type().scale());
    } else {
      into.setFromLongAndScale(((LongVector) vector).get(row), field.type().scale());
    }
    return into;
  }
}
