package io.carbyne.core.log;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.storage.DirectoryEntry;
import io.carbyne.format.storage.Storage;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The end of a log, as seen in one look by a reader that already knows some version.
 *
 * @param newest the highest entry that was seen, or the known version if there is none after it
 * @param dropping whether the mark of a drop was seen
 * @param isSure whether the look rules out entries in a later folder. If not, the checkpoints must
 * @param etag of the newest entry, or empty if the storage gave none
 */
record LogEnd(long newest, boolean dropping, boolean isSure, String etag) {
  /** So many entries in a row can be lost without being mistaken for the log's end. */
  private static final int WIDEST_GAP_SEEN = 3;

  /**
   * Looks where the next entry belongs. This is one request, unless release 0.1.0 wrote a long log.
   */
  static LogEnd after(Snapshot known, Entries entries) {
    long version = known.version();
    boolean nested = known.milestones().isNested(version + 1);
    if (!nested && version >= Entries.FIRST_NESTED) {
      return probed(entries, version);
    }
    LogFolder folder = entries.after(known);
    Storage storage = entries.storage();
    // A local disk would be asked about each file in turn.
    List<DirectoryEntry> files =
        storage.hasSlowRequests() ? storage.listWithSizes(folder.folder()) : List.of();
    List<String> names =
        storage.hasSlowRequests()
            ? files.stream().map(DirectoryEntry::name).toList()
            : storage.list(folder.folder());
    List<Long> listed = folder.among(names);
    long newest = listed.isEmpty() ? version : Math.max(version, listed.get(0));
    // An entry that stands alone may be a delayed copy, in a folder that clean-up has emptied.
    boolean isSure =
        nested
            ? listed.contains(newest - 1)
                && newest % VersionFolders.SIZE < VersionFolders.SIZE - 1 - WIDEST_GAP_SEEN
            : names.stream().noneMatch(VersionFolders.OUTER);
    String path = folder.path(newest);
    String etag =
        files.stream()
            .filter(file -> path.endsWith("/" + file.name()))
            .map(DirectoryEntry::etag)
            .findAny()
            .orElse("");
    return new LogEnd(newest, names.contains(TableFolder.DROP_MARK_NAME), isSure, etag);
  }

  /** Asks for the next few entries by name, since their folder may be too large to list. */
  private static LogEnd probed(Entries entries, long known) {
    Stream<Supplier<Boolean>> following =
        LongStream.rangeClosed(known + 1, known + 1 + WIDEST_GAP_SEEN)
            .mapToObj(version -> () -> entries.flat().has(version));
    Supplier<Boolean> mark = () -> entries.storage().exists(TableFolder.DROP_MARK);
    List<Boolean> seen =
        entries.storage().inParallel(Stream.concat(Stream.of(mark), following).toList());
    // Position 0 holds the drop marker, so an entry's position is its distance from the known one.
    return new LogEnd(known + Math.max(0, seen.lastIndexOf(true)), seen.get(0), false, "");
  }

  /**
   * Whether a later look that equals this one shows by itself that the same entry is still the
   * newest.
   */
  boolean identifiesNewest() {
    return isSure && !dropping && !etag.isEmpty();
  }

  /**
   * Whether this look saw a head's own entry as the newest. S3's ETag is the MD5 of a small file,
   * unless a key encrypts it.
   */
  boolean showsLastOf(Head head) {
    if (!identifiesNewest() || newest != head.snapshot().version() || head.tail().isEmpty()) {
      return false;
    }
    try {
      byte[] entry = LogFile.encode(head.tail().get(head.tail().size() - 1));
      return etag.contains(
          HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(entry)));
    } catch (NoSuchAlgorithmException e) {
      // Some JVMs forbid MD5, and the entry is then read.
      return false;
    }
  }

  /** Whether the log may go on past this end, in a place that the look did not cover. */
  boolean mayGoOn(Snapshot known, Snapshot reached, Entries entries) {
    return reached.version() > known.version()
        && (!entries.after(reached).folder().equals(entries.after(known).folder())
            || (!reached.milestones().isNested(reached.version())
                && known.version() >= Entries.FIRST_NESTED));
  }
}
