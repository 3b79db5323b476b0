package io.carbyne.arrow;

import io.carbyne.api.ColumnType;
import io.carbyne.core.meta.Columns;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.StructVector;
import io.carbyne.format.vector.Vector;
import io.carbyne.sdk.BufferedRows;
import io.carbyne.sdk.CellWriter;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/**
 * Copies Arrow's vectors to a writer, and validates them as the SDK validates rows.
 *
 * @param offsets for each vector that arrived from C as a slice, the number of leading rows to skip
 */
record BatchImport(DictionaryProvider dictionaries, Map<FieldVector, Integer> offsets) {
  /** Appends one of a vector's rows. */
  private interface Copier {
    void copy(int row, Vector into);
  }

  void add(List<FieldVector> columns, int from, int to, BufferedRows writer) {
    writer.add(
        vectors -> {
          List<FieldVector> ordered = byName(columns, writer.fields());
          for (int i = 0; i < ordered.size(); i++) {
            Field field = writer.fields().get(i);
            Copier copier = copier(ordered.get(i), field, new CellWriter(field));
            Vector into = vectors.get(i);
            for (int row = from; row < to; row++) {
              copier.copy(row, into);
            }
          }
        });
  }

  /**
   * Orders the vectors like the fields. A missing column is an error, since it is more often a
   * mistake than a request for nulls.
   */
  private static List<FieldVector> byName(List<FieldVector> vectors, List<Field> fields) {
    FieldVector[] ordered = new FieldVector[fields.size()];
    for (FieldVector vector : vectors) {
      int at = fields.indexOf(Columns.find(fields, vector.getName()));
      if (ordered[at] != null) {
        throw CarbyneException.invalid(
            "The batch has column %s twice. Remove one.", vector.getName());
      }
      ordered[at] = vector;
    }
    for (int i = 0; i < ordered.length; i++) {
      if (ordered[i] == null) {
        throw CarbyneException.invalid(
            "The batch has no column %s. Add it, with nulls if need be.", fields.get(i).name());
      }
    }
    return List.of(ordered);
  }

  private Copier copier(FieldVector source, Field field, CellWriter cell) {
    if (source instanceof NullVector) {
      return (row, into) -> cell.append(null, into);
    }
    int offset = offsetOf(source);
    Copier values = valueCopier(source, field, cell);
    return (row, into) -> {
      if (source.isNull(offset + row)) {
        cell.append(null, into);
      } else {
        values.copy(offset + row, into);
      }
    };
  }

  private int offsetOf(FieldVector vector) {
    return offsets.isEmpty() ? 0 : offsets.getOrDefault(vector, 0);
  }

  private Copier valueCopier(FieldVector source, Field field, CellWriter cell) {
    if (source.getField().getDictionary() != null) {
      return dictionaryCopier(source, field, cell);
    }
    ColumnType given = ArrowTypes.toType(source.getField(), dictionaries);
    Kind kind = field.type().kind();
    boolean same = given.kind().name().equals(kind.name());
    if (same && field.type().isNested()) {
      return kind == Kind.STRUCT
          ? structCopier(source, field, cell)
          : listCopier(source, field, cell);
    } else if (field.type().isNested() || !given.children().isEmpty()) {
      throw CarbyneException.invalid(
          "Column %s is %s, and the batch has %s. Cast it.", field.name(), field.type(), given);
    } else if (same && source instanceof BaseIntVector integers && kind != Kind.DECIMAL) {
      return (row, into) -> ((LongVector) into).append(integers.getValueAsLong(row));
    } else if (same && source instanceof Float8Vector reals) {
      return (row, into) -> ((LongVector) into).appendDouble(reals.get(row));
    } else if (same && source instanceof VariableWidthFieldVector bytes) {
      return (row, into) -> ((FlatBytesVector) into).append(bytes.get(row));
    }
    IntFunction<Object> values = JavaValues.of(source, given);
    return (row, into) -> cell.append(values.apply(row), into);
  }

  private Copier dictionaryCopier(FieldVector codes, Field field, CellWriter cell) {
    FieldVector values = ArrowTypes.valuesOf(codes.getField(), dictionaries);
    int count = values.getValueCount() - offsetOf(values);
    Copier entries = copier(values, field, cell);
    return (row, into) -> {
      long code = ((BaseIntVector) codes).getValueAsLong(row);
      // Arrow would take a code just past the end for a null.
      if (code < 0 || code >= count) {
        throw new CarbyneException(
            ErrorCode.BAD_RECORD,
            "Column %s has the code %s, and its dictionary has %s values. Correct the batch."
                .formatted(field.name(), code, count));
      }
      entries.copy((int) code, into);
    };
  }

  private Copier structCopier(FieldVector source, Field field, CellWriter cell) {
    List<Copier> children =
        childCopiers(byName(source.getChildrenFromFields(), field.type().children()), field, cell);
    return (row, into) -> {
      StructVector struct = (StructVector) into;
      for (int i = 0; i < children.size(); i++) {
        children.get(i).copy(row, struct.child(i));
      }
      struct.endRow();
    };
  }

  private Copier listCopier(FieldVector source, Field field, CellWriter cell) {
    FieldVector entries = source.getChildrenFromFields().get(0);
    boolean isMap = field.type().kind() == Kind.MAP;
    int offset = isMap ? offsetOf(entries) : 0;
    List<Copier> children =
        childCopiers(isMap ? entries.getChildrenFromFields() : List.of(entries), field, cell);
    return (row, into) -> {
      ListVector list = (ListVector) into;
      for (int at = offset + edge(source, row, false), end = offset + edge(source, row, true);
          at < end;
          at++) {
        for (int i = 0; i < children.size(); i++) {
          children.get(i).copy(at, list.child(i));
        }
      }
      cell.endRow(list);
    };
  }

  private static int edge(FieldVector source, int row, boolean end) {
    if (source instanceof LargeListVector large) {
      return Math.toIntExact(end ? large.getElementEndIndex(row) : large.getElementStartIndex(row));
    }
    BaseListVector list = (BaseListVector) source;
    return end ? list.getElementEndIndex(row) : list.getElementStartIndex(row);
  }

  private List<Copier> childCopiers(List<FieldVector> sources, Field parent, CellWriter cell) {
    return IntStream.range(0, sources.size())
        .mapToObj(i -> copier(sources.get(i), parent.type().children().get(i), cell.child(i)))
        .toList();
  }
}
