package io.carbyne.load.value;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.text.Token;
import org.jspecify.annotations.Nullable;

/** Reads elements with one level's delimiter between them. */
final class ArrayParser implements ValueParser {
  private final Token delimiter;
  private final FieldParser elements;
  private final String remedy;
  private final NestedValueBudget budget;
  private final long entryBytes;

  ArrayParser(Type type, ValueFormat valueFormat, int level, NestedValueBudget budget) {
    this.budget = budget;
    entryBytes = NestedValueBudget.entryBytes(type);
    delimiter = valueFormat.levels().get(level);
    elements = new FieldParser(type.children().get(0), valueFormat, level + 1, budget);
    remedy = " Elements are separated by " + ValueFormat.levelOption(level) + ".";
  }

  @Override
  public @Nullable String append(byte[] bytes, int from, int to, Vector into) {
    ListVector array = (ListVector) into;
    for (int start = from; start <= to; ) {
      if (!budget.spend(entryBytes)) {
        return NestedValueBudget.SPENT;
      }
      int end = delimiter.find(bytes, start, to);
      String problem = elements.appendPart("element", bytes, start, end, array.child(0));
      if (problem != null) {
        return problem + remedy;
      }
      start = end + delimiter.length();
    }
    array.endRow();
    return null;
  }
}
