package io.carbyne.load.value;

import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Type;
import io.carbyne.load.text.Limits;

/**
 * Limits the memory of one record's arrays and maps. The limit on a record's length is not enough,
 * since a delimiter of one byte can add an entry of many bytes.
 */
public final class NestedValueBudget {
  static final String SPENT = "has too many parts.";

  /** The memory needed to remember one map key, in order to detect duplicates. */
  private static final int KEY_BYTES = 48;

  private long left;

  /** The bytes of one entry of an array or a map, apart from its text. */
  public static long entryBytes(Type list) {
    return childBytes(list) + (list.kind() == Kind.MAP ? KEY_BYTES : 0);
  }

  private static long childBytes(Type type) {
    return type.children().stream().mapToLong(child -> slotBytes(child.type())).sum();
  }

  private static long slotBytes(Type type) {
    if (type.kind() == Kind.STRUCT) {
      return 1 + childBytes(type);
    } else if (type.layout() == Layout.WIDE_DECIMAL) {
      return 3 * Long.BYTES;
    }
    return Long.BYTES + (type.kind() == Kind.CHAR ? (long) type.precision() : 0);
  }

  public void startRecord() {
    left = (long) Limits.PARTS_MEGABYTES << 20;
  }

  /** Takes some bytes from the budget. Returns false if the budget is exceeded. */
  public boolean spend(long bytes) {
    left -= bytes;
    return left >= 0;
  }

  public boolean isSpent() {
    return left < 0;
  }
}
