package io.carbyne.core.maintain;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.Segment;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.Storage;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/** Deletes from one write's folder what is not to be kept, or only measures it. */
record FolderSweep(Storage storage, boolean dryRun)
    implements Tasks.Work<FolderSweep.Folder, Segment.Totals> {
  /** A folder, and the paths in it that stay. */
  record Folder(String path, Set<String> kept) implements Serializable {}

  @Override
  public Segment.Totals apply(Folder folder) {
    List<String> unneeded =
        storage.list(folder.path).stream()
            .map(name -> folder.path + "/" + name)
            .filter(path -> !folder.kept.contains(path))
            .toList();
    Segment.Totals freed =
        new Segment.Totals(unneeded.size(), 0, unneeded.stream().mapToLong(this::length).sum());
    if (!dryRun) {
      (folder.kept.isEmpty() ? List.of(folder.path) : unneeded).forEach(storage::delete);
    }
    return freed;
  }

  private long length(String path) {
    try (InputFile file = storage.open(path)) {
      return file.length();
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
      // The file's writer, or another clean-up, has deleted it already.
      return 0;
    }
  }
}
