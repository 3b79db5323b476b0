package io.carbyne.core.log;

import com.google.protobuf.InvalidProtocolBufferException;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Checksums;
import io.carbyne.format.storage.Storage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbered log files of one kind: a table's entries, or its checkpoints.
 *
 * @param suffix what follows the number in their names
 */
record LogFolder(Storage storage, String folder, String suffix) {
  /** "CRBL", as a little-endian int. */
  private static final int MAGIC = 0x4C425243;

  static final int FORMAT_VERSION = 1;

  /** The magic, the format version, and the checksum of what follows. */
  private static final int HEADER_BYTES = 12;

  private static final int DIGITS = 19;

  /** The name of a log file of any kind. */
  static final Predicate<String> NAME = Pattern.compile("0[0-9]{18}(\\.start)?").asMatchPredicate();

  String describe(long version) {
    return storage.location() + "/" + path(version);
  }

  private String path(long version) {
    String digits = Long.toString(version);
    return folder + "/" + "0".repeat(DIGITS - digits.length()) + digits + suffix;
  }

  /** The versions that have a file, newest first. */
  List<Long> list() {
    return among(storage.list(folder));
  }

  /** The versions among some listed file names, newest first. */
  List<Long> among(List<String> names) {
    return names.stream()
        .filter(name -> NAME.test(name) && name.substring(DIGITS).equals(suffix))
        .map(LogFolder::versionOf)
        .sorted(Comparator.reverseOrder())
        .toList();
  }

  static long versionOf(String name) {
    return Long.parseLong(name.substring(0, DIGITS));
  }

  /** The highest version that has a file, or -1. */
  long newest() {
    return list().stream().findFirst().orElse(-1L);
  }

  /** The commit that made the file's version. */
  static String commitId(EntryProto entry) {
    return entry.getCommitIds(entry.getCommitIdsCount() - 1);
  }

  boolean holds(long version, String commitId) {
    EntryProto entry = read(version);
    return entry != null && commitId(entry).equals(commitId);
  }

  void delete(long version) {
    storage.delete(path(version));
  }

  /** Deletes a version's file, unless it is another commit's. */
  void takeBack(long version, String commitId) {
    if (holds(version, commitId)) {
      delete(version);
    }
  }

  boolean has(long version) {
    return storage.exists(path(version));
  }

  boolean createIfAbsent(EntryProto entry) {
    byte[] body = entry.toByteArray();
    ByteBuffer file =
        ByteBuffer.allocate(HEADER_BYTES + body.length).order(ByteOrder.LITTLE_ENDIAN);
    file.putInt(MAGIC).putInt(FORMAT_VERSION).putInt(Checksums.of(body)).put(body);
    return storage.createIfAbsent(path(entry.getVersion()), file.array());
  }

  /** Null if there is no such file. */
  @Nullable EntryProto read(long version) {
    byte[] bytes;
    try {
      bytes = storage.read(path(version));
    } catch (CarbyneException e) {
      if (e.code() == ErrorCode.NOT_FOUND) {
        return null;
      }
      throw e;
    }
    ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.length < HEADER_BYTES || file.getInt() != MAGIC) {
      throw damaged(version, "does not start as a Carbyne log file does", null);
    }
    long formatVersion = Integer.toUnsignedLong(file.getInt());
    if (formatVersion > FORMAT_VERSION) {
      throw LogErrors.tooNew(describe(version), "has format version " + formatVersion);
    }
    int checksum = Checksums.of(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES);
    if (formatVersion == 0 || file.getInt() != checksum) {
      throw damaged(version, "does not match its checksum", null);
    }
    EntryProto entry;
    try {
      entry = EntryProto.parseFrom(file);
    } catch (InvalidProtocolBufferException e) {
      throw damaged(version, "cannot be parsed", e);
    }
    if (entry.getRequiredFeaturesCount() > 0) {
      throw LogErrors.tooNew(
          describe(version), "uses " + String.join(" and ", entry.getRequiredFeaturesList()));
    }
    if (entry.getVersion() != version || entry.getCommitIdsCount() == 0) {
      throw damaged(version, "holds version " + entry.getVersion(), null);
    }
    return entry;
  }

  EntryProto require(long version) {
    EntryProto entry = read(version);
    if (entry == null) {
      throw damaged(version, "is missing", null);
    }
    return entry;
  }

  /** Those from one version to another, both included. */
  List<EntryProto> require(long first, long last) {
    return storage.inParallel(
        LongStream.rangeClosed(first, last)
            .<Supplier<EntryProto>>mapToObj(version -> () -> require(version))
            .toList());
  }

  CarbyneException damaged(long version, String how, @Nullable Throwable cause) {
    return LogErrors.damaged(describe(version), how, cause);
  }
}
