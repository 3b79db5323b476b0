package io.carbyne.core.write;

import io.carbyne.core.manifest.ManifestPart;
import io.carbyne.core.meta.Partition;
import io.carbyne.core.scan.RowAddresses;
import io.carbyne.format.file.DataFileWriter;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.vector.Batch;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes data files one after another: a new one for each partition, and when one is full. */
final class RollingWriter implements AutoCloseable {
  private record OpenFile(String path, Partition partition, DataFileWriter writer) {}

  private final WritePlan plan;
  private final long fileBytes;
  private final WriteOptions options;
  private final ManifestPart.Builder manifest;
  private final String taskName = UUID.randomUUID().toString();
  private int fileCount;
  private @Nullable OpenFile open;
  private boolean finished;

  RollingWriter(WritePlan plan) {
    this.plan = plan;
    this.fileBytes = plan.definition().properties().fileBytes();
    this.options = plan.writeOptions();
    this.manifest = new ManifestPart.Builder(plan.definition());
  }

  /** Returns the first row's address, in which files are numbered among this writer's. */
  long write(Partition partition, Batch batch, int from, int to) {
    if (open != null
        && (!open.partition.equals(partition)
            || open.writer.estimatedLength() >= fileBytes
            || to - from > DataFileWriter.MAX_ROWS - open.writer.rowCount())) {
      endFile();
    }
    if (open == null) {
      String path = path(fileCount++);
      Storage storage = plan.storage();
      String name = storage.location() + "/" + path;
      open =
          new OpenFile(
              path,
              partition,
              new DataFileWriter(storage.create(path), name, plan.definition().schema(), options));
    }
    long first = RowAddresses.of(fileCount - 1, open.writer.rowCount());
    open.writer.write(batch, from, to);
    return first;
  }

  private String path(int number) {
    return plan.folder() + "/" + taskName + "-" + number + DataFileWriter.SUFFIX;
  }

  void endPage() {
    if (open != null) {
      open.writer.endPage();
    }
  }

  void endFile() {
    if (open != null) {
      manifest.add(open.path, open.partition, open.writer.finish());
      open = null;
    }
  }

  ManifestPart finish() {
    endFile();
    ManifestPart part = manifest.build();
    finished = true;
    return part;
  }

  @Override
  public void close() {
    try {
      if (open != null) {
        open.writer.close();
      }
    } finally {
      open = null;
      while (!finished && fileCount > 0) {
        plan.storage().delete(path(--fileCount));
      }
    }
  }
}
