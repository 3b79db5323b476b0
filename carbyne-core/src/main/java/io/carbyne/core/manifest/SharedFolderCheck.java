package io.carbyne.core.manifest;

import io.carbyne.core.log.Draft;
import io.carbyne.core.log.DraftedSegments;
import io.carbyne.core.log.LogReader;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.Storage;
import java.util.List;

/**
 * A local path may lead to another disk on each machine of a cluster. A commit would then name
 * files that only one task's machine has.
 */
public record SharedFolderCheck(Storage storage, LogReader log) {
  /** Refuses a draft that adds a data file which this process cannot see. */
  public void require(Draft draft) {
    if (!(storage instanceof LocalStorage)) {
      return;
    }
    try {
      for (Segment segment : DraftedSegments.withNewFiles(draft)) {
        List<DataFile> files = new ManifestReader(storage, segment).files();
        files
            .subList(DraftedSegments.filesBefore(draft, segment), files.size())
            .forEach(this::require);
      }
    } catch (CarbyneException e) {
      // A clean-up may just have deleted the files. The commit will then conflict, and report that
      // instead.
      if (!log.exists() || log.latest().version() <= draft.base().version()) {
        throw e;
      }
    }
  }

  private void require(DataFile file) {
    if (storage.exists(file.path())) {
      return;
    }
    storage.refresh(file.path().substring(0, file.path().lastIndexOf('/') + 1));
    if (!storage.exists(file.path())) {
      throw new CarbyneException(
          ErrorCode.STORAGE_FAILURE,
          "A task wrote %s/%s, and this machine cannot see it, so nothing was committed. Keep the table on HDFS, on S3, or in a folder that every machine mounts at that path."
              .formatted(storage.location(), file.path()));
    }
  }
}
