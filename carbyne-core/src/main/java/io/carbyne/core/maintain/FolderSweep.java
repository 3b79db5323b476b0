package io.carbyne.core.maintain;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.Segment;
import io.carbyne.format.storage.Storage;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Deletes from some writes' folders what is not to be kept, or only measures it. */
record FolderSweep(Storage storage, boolean dryRun)
    implements Tasks.Work<FolderSweep.Batch, Segment.Totals> {
  /** A folder, and the paths in it that stay. */
  record Folder(String path, Set<String> kept) implements Serializable {}

  /** The folders of one task. */
  record Batch(List<Folder> folders) implements Serializable {}

  @Override
  public Segment.Totals apply(Batch batch) {
    List<Folder> folders = batch.folders();
    Map<String, Long> unneeded = new TreeMap<>();
    storage.mapInParallel(folders, this::unneeded).forEach(unneeded::putAll);
    if (!dryRun) {
      storage.deleteFiles(List.copyOf(unneeded.keySet()));
      storage.mapInParallel(
          folders.stream().filter(folder -> folder.kept.isEmpty()).toList(),
          folder -> {
            storage.delete(folder.path);
            return folder;
          });
    }
    return new Segment.Totals(
        unneeded.size(), 0, unneeded.values().stream().mapToLong(Long::longValue).sum());
  }

  /** The size of each file, by its path. */
  private Map<String, Long> unneeded(Folder folder) {
    Map<String, Long> sizes = new HashMap<>();
    storage
        .listWithSizes(folder.path)
        .forEach(file -> sizes.put(folder.path + "/" + file.name(), file.length()));
    sizes.keySet().removeAll(folder.kept);
    return sizes;
  }
}
