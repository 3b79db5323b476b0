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
 * @param folder where they are written, if they are
 */
public record BadRecords(BadRecordAction action, @Nullable Storage folder, String loadId)
    implements Serializable {

  /** A task that runs again replaces its file, so each record is there once. */
  public BadRecordWriter openWriter(int task) {
    return new BadRecordWriter(
        () -> {
          String name = "bad-records-%s-%s.csv".formatted(loadId, task);
          requireNonNull(folder).delete(name);
          return folder.create(name);
        });
  }
}
