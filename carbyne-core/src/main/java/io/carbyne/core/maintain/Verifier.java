package io.carbyne.core.maintain;

import io.carbyne.core.manifest.DeletionReader;
import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.VerifyResult;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.file.DataFileReader;
import io.carbyne.format.storage.InputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads everything that a table is made of, and goes on past what is damaged. */
public final class Verifier {
  private final Table table;
  private final List<VerifyResult.Problem> problems = new ArrayList<>();
  private long files;
  private long bytes;
  private long horizon = -1;

  private Verifier(Table table) {
    this.table = table;
  }

  /**
   * Checks every file that any version from the horizon on reads, including those of segments
   * deleted since.
   */
  public static VerifyResult verify(Table table) {
    while (true) {
      Verifier verifier = new Verifier(table);
      table
          .log()
          .history()
          .damage()
          .forEach(
              message ->
                  verifier.problems.add(new VerifyResult.Problem(Optional.empty(), message)));
      verifier.attempt(Optional.empty(), verifier::checkSegments);
      // Files that a concurrent clean-up deleted are not damage, so check again if the horizon
      // moved.
      if (verifier.problems.isEmpty()
          || verifier.horizon < 0
          || table.snapshot().horizon() == verifier.horizon) {
        return new VerifyResult(
            verifier.files, verifier.bytes, verifier.problems.stream().distinct().toList());
      }
    }
  }

  private void checkSegments() {
    Snapshot latest = table.snapshot();
    horizon = latest.horizon();
    // If a log file is damaged, older versions may be unreadable, so check only the newest.
    Snapshot oldest =
        problems.isEmpty() ? table.log().at(table.log().oldestReadable(latest)) : latest;
    KeptFiles kept = KeptFiles.between(table, oldest, latest.version());
    attempt(Optional.empty(), () -> kept.addTags(latest));
    for (KeptFiles.Kept segment : kept.segments()) {
      Optional<Segment> affected = Optional.ofNullable(latest.segments().get(segment.id()));
      attempt(
          affected,
          () -> {
            segment
                .manifests()
                .forEach(manifest -> checkFile(manifest.path(), manifest.footerChecksum()));
            for (DataFile file : kept.dataFiles(segment)) {
              attempt(affected, () -> checkFile(file.path(), file.footerChecksum()));
            }
          });
      segment.deletes().forEach(vector -> attempt(affected, () -> checkDeletes(vector)));
    }
    kept.tombstones()
        .forEach(
            file -> attempt(Optional.empty(), () -> checkFile(file.path(), file.footerChecksum())));
    kept.updates().forEach(vector -> attempt(Optional.empty(), () -> checkDeletes(vector)));
    kept.derivedFiles()
        .forEach(
            (file, check) ->
                attempt(
                    Optional.empty(),
                    () -> {
                      check.run(table.storage());
                      files++;
                      bytes += file.length();
                    }));
  }

  private void checkDeletes(DeletionVector vector) {
    // This reader goes to the storage itself, and not to a cache.
    try (DeletionReader reader = new DeletionReader(table.storage())) {
      reader.read(vector);
    }
    files += vector.offset() == 0 ? 1 : 0;
    bytes += vector.length();
  }

  private void checkFile(String path, int footerChecksum) {
    InputFile input = table.storage().open(path);
    try (DataFileReader reader = DataFileReader.open(input, footerChecksum)) {
      reader.layout();
      files++;
      bytes += input.length();
    }
  }

  private void attempt(Optional<Segment> affected, Runnable check) {
    try {
      check.run();
    } catch (CarbyneException e) {
      // A file that cannot be reached is not necessarily damaged.
      if (e.code() == ErrorCode.STORAGE_FAILURE) {
        throw e;
      }
      problems.add(new VerifyResult.Problem(affected, String.valueOf(e.getMessage())));
    }
  }
}
