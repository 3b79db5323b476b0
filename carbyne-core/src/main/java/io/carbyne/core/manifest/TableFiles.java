package io.carbyne.core.manifest;

import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.format.file.BlockletSummary;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.Set;

/** Finds the data files of a table's segments, and their statistics, in the segments' manifests. */
public final class TableFiles {
  private final Storage storage;
  private final ManifestCache manifests;

  public TableFiles(Storage storage, ManifestCache manifests) {
    this.storage = storage;
    this.manifests = manifests;
  }

  public Storage storage() {
    return storage;
  }

  /** Every file that the segment's manifest lists, even those that have left the table. */
  public List<DataFile> allFiles(Segment segment) {
    return manifests.files(storage, segment);
  }

  /** The segment's files that are part of the table. */
  public List<DataFile> liveFiles(Segment segment) {
    List<DataFile> all = allFiles(segment);
    Set<Integer> removed = segment.state().removedFiles();
    return removed.isEmpty()
        ? all
        : all.stream().filter(file -> !removed.contains(file.number())).toList();
  }

  /** A stored field's chunk in each of a segment's blocklets, in the manifest's order. */
  public List<BlockletSummary.Column> chunks(Segment segment, int fieldId) {
    return manifests.chunks(storage, segment, fieldId);
  }

  /** Says that these segments' files are about to be asked for. */
  public void prefetch(List<Segment> segments) {
    manifests.prefetch(storage, segments);
  }
}
