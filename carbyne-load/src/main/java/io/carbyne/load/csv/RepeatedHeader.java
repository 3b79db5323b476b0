package io.carbyne.load.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.format.type.Schema;
import io.carbyne.load.source.RecordFault;
import io.carbyne.load.text.Ascii;
import java.util.Map;
import java.util.TreeMap;

/**
 * Detects a header line among the records, as concatenated files have. Text columns would otherwise
 * load it as a row.
 */
final class RepeatedHeader {
  static final RecordFault FAULT =
      new RecordFault(
          "The line repeats the header, as when files are joined. Remove it, or set"
              + " BAD_RECORDS_ACTION to IGNORE.",
          RecordFault.Appended.NOTHING);

  private static final int LOWER_CASE_BIT = 0x20;

  private final TreeMap<Integer, String> nameOfField = new TreeMap<>();

  /** The field whose first byte rules out nearly every record, or -1 if none can be a header. */
  private final int probe;

  private final int probeByte;

  RepeatedHeader(Schema columns, FileShape shape) {
    for (int column = 0; column < columns.fields().size(); column++) {
      nameOfField.put(
          shape.fields().fieldOfColumn().get(column), columns.fields().get(column).name().strip());
    }
    nameOfField.remove(FieldLayout.FROM_FOLDER);
    // One value may well equal its column's name, as in a list of words under the header "word".
    boolean canTell =
        shape.dataOffset() > 0 && nameOfField.size() > 1 && !nameOfField.containsValue("");
    probe = canTell ? nameOfField.lastKey() : -1;
    probeByte = canTell ? nameOfField.lastEntry().getValue().getBytes(UTF_8)[0] : 0;
  }

  boolean matches(Cells cells) {
    if (probe < 0 || probe >= cells.count()) {
      return false;
    }
    int start = Ascii.skipSpaces(cells.bytes(), cells.start(probe), cells.end(probe));
    if (start == cells.end(probe)
        || (cells.bytes()[start] | LOWER_CASE_BIT) != (probeByte | LOWER_CASE_BIT)) {
      return false;
    }
    for (Map.Entry<Integer, String> name : nameOfField.entrySet()) {
      // Each concatenated file may bring its own byte order mark.
      String text = cells.text(name.getKey()).replace("\uFEFF", "").strip();
      if (!text.equalsIgnoreCase(name.getValue())) {
        return false;
      }
    }
    return true;
  }
}
