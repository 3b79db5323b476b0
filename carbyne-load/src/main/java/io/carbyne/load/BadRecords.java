package io.carbyne.load;

import static java.util.Objects.requireNonNull;

import io.carbyne.format.storage.Storage;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.BadRecordWriter;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What one load does with its bad records.
 *
 * @param folder where bad records are written, or null if they are not written
 */
public record BadRecords(BadRecordAction action, @Nullable Storage folder, String loadId)
    implements Serializable {

  /**
   * Opens the file of one task's bad records. A retried task replaces its file, so no record is
   * logged twice.
   */
  public BadRecordWriter openWriter(int task) {
    return new BadRecordWriter(
        () -> {
          String name = "bad-records-%s-%s.csv".formatted(loadId, task);
          requireNonNull(folder).delete(name);
          return folder.create(name);
        });
  }
}
