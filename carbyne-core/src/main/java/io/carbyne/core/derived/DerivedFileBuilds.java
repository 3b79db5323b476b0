package io.carbyne.core.derived;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.task.Scratch;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.datamap.Coverage;
import io.carbyne.core.datamap.DataMapKind;
import io.carbyne.core.datamap.SourceFile;
import io.carbyne.core.log.TableFolder;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.scan.TableReader;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.type.Schema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The derived files that one commit has written. They are reused when the commit is retried. */
final class DerivedFileBuilds {
  private static final System.Logger LOG = System.getLogger(DerivedFileBuilds.class.getName());

  /** Up to this many rows are done sooner than a job can start and end. */
  private static final long MAX_ROWS_IN_THREAD = 50_000;

  /** One derived file to write. */
  record Order(DataMap dataMap, List<SourceFile> sources) {}

  /**
   * A source file that a build read. It is identified by its manifest's path, because a new
   * segment's id can change with each commit attempt.
   */
  private record Read(String manifest, int file, int rows, String deletes) {}

  private record Output(
      DataMap dataMap,
      Schema schema,
      long began,
      String path,
      DataMapKind.Built built,
      List<Read> sources) {}

  /** The outcome of one build: either a file or a failure. */
  private record Result(
      String path, DataMapKind.@Nullable Built built, @Nullable CarbyneException failure)
      implements Serializable {}

  private final TableReader table;
  private final Tasks engine;
  private final boolean mayFail;
  private final List<Output> outputs = new ArrayList<>();
  private final List<String> folders = new ArrayList<>();
  private final Set<DataMap> failed = new HashSet<>();

  /**
   * If {@code mayFail} is set, a failed build only logs a warning, since uncovered files make
   * queries slower but never wrong.
   */
  DerivedFileBuilds(TableReader table, Tasks engine, boolean mayFail) {
    this.engine = engine;
    this.table = table;
    this.mayFail = mayFail;
  }

  boolean hasFailed(DataMap dataMap) {
    return failed.contains(dataMap);
  }

  void run(Snapshot snapshot, long baseVersion, List<Order> orders) {
    String folder = TableFolder.newWriteFolder(baseVersion);
    folders.add(folder);
    long rows =
        orders.stream().flatMap(order -> order.sources.stream()).mapToLong(SourceFile::rows).sum();
    List<DataMapKind.Builder> builders =
        orders.stream()
            .map(order -> DataMapKinds.of(order.dataMap, table).builder(snapshot, order.sources))
            .toList();
    Storage storage = table.storage();
    Scratch scratch = engine.scratch();
    Tasks tasks = rows <= MAX_ROWS_IN_THREAD ? Tasks.IN_THREAD : engine;
    List<Result> results = tasks.map(builders, builder -> write(builder, storage, folder, scratch));
    for (int i = 0; i < orders.size(); i++) {
      Order order = orders.get(i);
      Result result = results.get(i);
      if (result.built != null) {
        Coverage coverage = new Coverage(snapshot, order.dataMap);
        List<Read> sources =
            order.sources.stream()
                .map(
                    source ->
                        new Read(
                            source.segment().manifest().path(),
                            source.file().number(),
                            source.rows(),
                            coverage.deletesOf(source.segment(), source.file().number())))
                .toList();
        outputs.add(
            new Output(
                order.dataMap,
                snapshot.definition().schema(),
                baseVersion,
                result.path,
                result.built,
                sources));
      } else {
        fail(order.dataMap, requireNonNull(result.failure));
      }
    }
  }

  private static Result write(
      DataMapKind.Builder builder, Storage storage, String folder, Scratch scratch) {
    String path = folder + "/" + UUID.randomUUID() + ".derived";
    try {
      return new Result(path, builder.write(storage, path, scratch.space()), null);
    } catch (CarbyneException e) {
      // Send only the code and the message, since a provider's exception may not be serializable.
      return new Result(path, null, new CarbyneException(e.code(), String.valueOf(e.getMessage())));
    }
  }

  private void fail(DataMap dataMap, CarbyneException failure) {
    String what =
        "The %s of the table at %s could not be built: %s"
            .formatted(dataMap, table.storage().location(), failure.getMessage());
    if (!mayFail) {
      throw new CarbyneException(failure.code(), what, failure);
    }
    if (failed.add(dataMap)) {
      LOG.log(
          System.Logger.Level.WARNING,
          what + " Queries scan the files that it lacks, until REBUILD DATAMAP covers them.");
    }
  }

  /**
   * Returns the built files that can be committed with this snapshot, using its segment ids and
   * schema numbers.
   */
  List<DerivedFile> filesFor(Snapshot snapshot) {
    // Clean-up may delete the files of a build that began below the horizon.
    outputs.removeIf(
        output -> output.began < snapshot.horizon() || !snapshot.schemas().contains(output.schema));
    if (outputs.isEmpty()) {
      return List.of();
    }
    Map<String, String> segmentIds = new HashMap<>();
    snapshot
        .liveSegments()
        .forEach(segment -> segmentIds.put(segment.manifest().path(), segment.id()));
    List<DerivedFile> files = new ArrayList<>();
    for (Output output : outputs) {
      List<DerivedFile.Source> sources = new ArrayList<>();
      for (Read read : output.sources) {
        String segment =
            output.built.failedTags().contains(sources.size())
                ? ""
                : segmentIds.getOrDefault(read.manifest, "");
        sources.add(new DerivedFile.Source(segment, read.file, read.rows, read.deletes));
      }
      files.add(
          new DerivedFile(
              output.path,
              output.dataMap.id(),
              snapshot.schemas().indexOf(output.schema),
              output.built.length(),
              output.built.checksum(),
              output.built.entries(),
              sources));
    }
    return files;
  }

  /** The oldest version at which a build began that may still be committed. */
  OptionalLong oldestBegin() {
    return outputs.stream().mapToLong(Output::began).min();
  }

  /**
   * Deletes the build folders that the commit does not use. If that fails, clean-up deletes them
   * later.
   */
  void discardAllBut(Collection<DerivedFile> kept) {
    Set<String> paths = kept.stream().map(DerivedFile::path).collect(Collectors.toSet());
    try {
      for (String folder : folders) {
        if (paths.stream().noneMatch(path -> path.startsWith(folder + "/"))) {
          table.storage().delete(folder);
        }
      }
    } catch (CarbyneException e) {
      LOG.log(
          System.Logger.Level.WARNING,
          "Could not delete an unused index file; CLEAN FILES will",
          e);
    }
  }
}
