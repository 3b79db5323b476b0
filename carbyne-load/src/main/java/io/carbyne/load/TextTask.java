package io.carbyne.load;

import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.load.source.BadRecordWriter;
import io.carbyne.load.source.TextReader;
import io.carbyne.load.source.TextSplit;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The splits that one task of a load reads, one after another. */
public record TextTask(int number, List<TextSplit> splits) implements Serializable {
  /** A task gets at least this much text, or the file that it writes would be too small. */
  private static final long MIN_BYTES = 4 << 20;

  /** About how many bytes of text become one stored byte. */
  private static final int COMPRESSION = 4;

  /**
   * Divides the splits among enough tasks to keep the cores busy, so that each task writes a file
   * near the target size.
   */
  public static List<TextTask> share(
      List<? extends TextSplit> splits, int parallelism, long fileBytes) {
    long total = splits.stream().mapToLong(TextSplit::length).sum();
    int count = count(total, parallelism, fileBytes);
    Map<Long, List<TextSplit>> shares = new TreeMap<>();
    long before = 0;
    for (TextSplit split : splits) {
      long share = (long) ((before + split.length() / 2.0) / (total + 1) * count);
      shares.computeIfAbsent(share, key -> new ArrayList<>()).add(split);
      before += split.length();
    }
    List<TextTask> tasks = new ArrayList<>();
    shares.values().forEach(share -> tasks.add(new TextTask(tasks.size(), share)));
    return tasks;
  }

  /** How many tasks should write this much text. */
  public static int count(long bytes, int parallelism, long fileBytes) {
    double waves = Math.ceil((double) bytes / COMPRESSION / fileBytes / parallelism);
    return (int) Math.max(1, Math.min(waves * parallelism, Math.floor((double) bytes / MIN_BYTES)));
  }

  /**
   * Opens a reader of all the task's splits. It passes the task's counts to {@code atEnd} after the
   * last batch.
   */
  public BatchReader open(BadRecords badRecords, Consumer<Rejects> atEnd) {
    return new BatchReader() {
      private final Iterator<TextSplit> rest = splits.iterator();
      private final BadRecordWriter log = badRecords.openWriter(number);
      private Rejects rejects = Rejects.NONE;
      private @Nullable TextReader reader;

      @Override
      public @Nullable Batch next() {
        while (reader != null || rest.hasNext()) {
          reader =
              reader != null
                  ? reader
                  : rest.next().open(badRecords.action(), badRecords.folder() == null ? null : log);
          Batch batch = reader.next();
          if (batch != null) {
            return batch;
          }
          rejects =
              rejects.plus(
                  new Rejects(reader.badRecords(), reader.skippedLines(), reader.fields()));
          reader.close();
          reader = null;
        }
        log.close();
        atEnd.accept(rejects);
        return null;
      }

      @Override
      public void close() {
        try (log) {
          if (reader != null) {
            reader.close();
          }
        }
      }
    };
  }
}
