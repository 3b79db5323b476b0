package io.carbyne.spark.catalyst.stream;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbyne.spark.catalyst.shim.Scala;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.runtime.FileStreamSource.FileEntry;
import org.apache.spark.sql.execution.streaming.runtime.FileStreamSourceLog;
import scala.Option;

/**
 * Records the files that a stream has taken, in the log format of Spark's own file source. A
 * position in the log is the source's offset. An entry whose batch id is lower than its position
 * corrects the timestamp of an earlier entry.
 */
final class FileLog {
  /** The time stamp of a file that was gone when its batch ran. */
  static final long UNREAD = -1;

  private final FileStreamSourceLog log;
  private final boolean byNameOnly;
  private final Map<String, FileEntry> taken = new LinkedHashMap<>();
  private long position;

  FileLog(SparkSession spark, String folder, boolean byNameOnly) {
    this.log = new FileStreamSourceLog(FileStreamSourceLog.VERSION(), spark, folder);
    this.byNameOnly = byNameOnly;
    // The position is read before the entries, so that a concurrent entry makes our next append
    // fail instead of being missed.
    this.position = Scala.optional(log.getLatestBatchId()).map(Long.class::cast).orElse(-1L);
    Stream.of(log.allFiles()).forEach(this::remember);
  }

  /** The position that a batch's offsets give one source, or -1 if they give it none. */
  static long positionIn(List<JsonNode> offsets, int source) {
    return source < offsets.size() ? offsets.get(source).path("logOffset").asLong(-1) : -1;
  }

  static Path pathOf(FileEntry entry) {
    return entry.sparkPath().toPath();
  }

  /** The last position, or -1 while the log is empty. */
  long position() {
    return position;
  }

  /** The entry of a file that a batch has read or is yet to read. */
  Optional<FileEntry> find(Path file) {
    return Optional.ofNullable(taken.get(key(file))).filter(entry -> entry.timestamp() != UNREAD);
  }

  /** The entries that have one of these time stamps. */
  Stream<FileEntry> stampedAt(Set<Long> times) {
    return taken.values().stream().filter(entry -> times.contains(entry.timestamp()));
  }

  Optional<String> lastFile() {
    return taken.values().stream()
        .reduce((first, next) -> next)
        .map(entry -> pathOf(entry).toString());
  }

  void add(List<FileStatus> files) {
    append(
        files.stream()
            .map(
                file ->
                    new FileEntry(
                        file.getPath().toUri().toString(),
                        file.getModificationTime(),
                        position + 1))
            .toList());
  }

  void append(List<FileEntry> entries) {
    if (entries.isEmpty()) {
      return;
    }
    if (!log.add(position + 1, entries.toArray(FileEntry[]::new))) {
      // This is Spark's wording, which a stream that holds the lease recognizes as a reason to
      // restart.
      throw new IllegalStateException("Concurrent update to the log of a stream's files.");
    }
    position++;
    entries.forEach(this::remember);
  }

  /**
   * Returns the files taken after {@code start} and up to {@code end}, with their latest
   * corrections.
   */
  List<FileEntry> between(long start, long end) {
    return start >= end
        ? List.of()
        : Stream.of(log.get(Option.<Object>apply(start + 1), Option.<Object>apply(end)))
            .flatMap(batch -> Stream.of(batch._2()))
            .flatMap(entry -> Stream.ofNullable(taken.get(key(pathOf(entry)))))
            .filter(entry -> entry.batchId() > start && entry.batchId() <= end)
            .distinct()
            .toList();
  }

  private void remember(FileEntry entry) {
    taken.put(key(pathOf(entry)), entry);
  }

  private String key(Path file) {
    return byNameOnly ? file.getName() : file.toString();
  }
}
