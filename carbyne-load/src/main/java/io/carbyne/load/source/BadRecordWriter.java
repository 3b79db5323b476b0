package io.carbyne.load.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes bad records as CSV that is safe to open in a spreadsheet. The file is created only when
 * the first bad record arrives.
 */
public final class BadRecordWriter implements Consumer<BadRecord>, AutoCloseable {
  // Without the byte order mark, Excel reads UTF-8 in the machine's code page.
  private static final String HEADER = "\uFEFFfile,line,reason,cells\r\n";
  private static final String FORMULA_STARTS = "=+-@＝＋－＠";
  // A spreadsheet that expects another delimiter ignores our quotes and starts a new cell after
  // each of these characters, so a formula must be defused there too.
  private static final String CELL_BREAKS = ";\t\r\n";

  private final Supplier<OutputStream> destination;
  private @Nullable Writer out;

  public BadRecordWriter(Supplier<OutputStream> destination) {
    this.destination = destination;
  }

  @Override
  public void accept(BadRecord record) {
    StringBuilder row = new StringBuilder();
    appendCell(record.file(), row);
    row.append(',').append(record.line()).append(',');
    appendCell(record.reason(), row);
    for (String cell : record.cells()) {
      appendCell(cell, row.append(','));
    }
    try {
      if (out == null) {
        out = new BufferedWriter(new OutputStreamWriter(destination.get(), UTF_8));
        out.write(HEADER);
      }
      out.append(row).append("\r\n");
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private static void appendCell(String text, StringBuilder row) {
    row.append('"');
    boolean atCellStart = true;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (atCellStart && FORMULA_STARTS.indexOf(c) >= 0) {
        row.append('\'');
      } else if (c == '"') {
        row.append('"');
      }
      row.append(c);
      boolean overlooked = c <= ' ' || c == '"' || Character.isSpaceChar(c);
      atCellStart = CELL_BREAKS.indexOf(c) >= 0 || (atCellStart && overlooked);
    }
    row.append('"');
  }

  @Override
  public void close() {
    try {
      if (out != null) {
        out.close();
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private static CarbyneException unwritable(IOException cause) {
    return new CarbyneException(
        ErrorCode.STORAGE_FAILURE,
        "The bad records cannot be written: %s. Check BAD_RECORD_PATH.".formatted(cause),
        cause);
  }
}
