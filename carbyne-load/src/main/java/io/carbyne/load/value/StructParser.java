package io.carbyne.load.value;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.StructVector;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a struct's fields in order, with one level's delimiter between them. */
final class StructParser implements ValueParser {
  private final Token delimiter;
  private final List<FieldParser> fields;
  private final String wrongCount;

  StructParser(Type type, ValueFormat valueFormat, int level, NestedValueBudget budget) {
    delimiter = valueFormat.levels().get(level);
    fields =
        type.children().stream()
            .map(f -> new FieldParser(f, valueFormat, level + 1, budget))
            .toList();
    wrongCount =
        "is not %s fields separated by %s."
            .formatted(fields.size(), ValueFormat.levelOption(level));
  }

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    if (fields.isEmpty()) {
      return wrongCount;
    }
    StructVector struct = (StructVector) into;
    int start = from;
    for (int i = 0; i < fields.size(); i++) {
      int end = delimiter.find(bytes, start, to);
      if ((end == to) != (i == fields.size() - 1)) {
        return wrongCount;
      }
      String problem = fields.get(i).appendPart("field", bytes, start, end, struct.child(i));
      if (problem != null) {
        return problem;
      }
      start = end + delimiter.length();
    }
    struct.endRow();
    return null;
  }
}
