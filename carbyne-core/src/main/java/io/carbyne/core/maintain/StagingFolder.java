package io.carbyne.core.maintain;

import com.google.protobuf.InvalidProtocolBufferException;
import io.carbyne.core.log.VersionFolders;
import io.carbyne.core.meta.Lease;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.StreamMark;
import io.carbyne.core.proto.StagedBatchProto;
import io.carbyne.core.proto.StagedClaimProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which a job's writers leave files for a later commit. Each write has a subfolder,
 * whose files stay there once they are committed.
 *
 * <p>A claim file beside the subfolder settles its fate, since only one writer can create that
 * file. A commit claims the subfolder before it names the files, and from then on only clean-up
 * deletes them. The job claims a subfolder with an empty file before it deletes it. A claim is
 * always deleted after its subfolder, so every step can run again after a crash.
 *
 * <p>Subfolders are nested in {@link VersionFolders}, so that no folder grows with the job's age,
 * and the old or the recent ones can be listed alone. A subfolder's name here is its path inside
 * the staging folder, such as {@code v0xxxxx/v12xx/v1234-writer-7}.
 *
 * @param path inside the table
 */
public record StagingFolder(Storage table, String path) {
  private static final String CLAIM = ".claim";

  private static final Pattern CLAIM_FILE = Pattern.compile("v([0-9]{1,18})-.+\\.claim");

  /** The name of a subfolder whose writer has seen a version of the table. */
  public static String nameOf(long version, String unique) {
    // The root is empty, so the path begins with a slash.
    return VersionFolders.of("", version).substring(1) + "/v" + version + "-" + unique;
  }

  /**
   * The subfolders and other files that nobody has claimed, from a version on. A few older ones may
   * be among them.
   */
  public List<String> unclaimedFrom(long version) {
    return table.mapInParallel(groups().from(version), this::unclaimedIn).stream()
        .flatMap(List::stream)
        .toList();
  }

  private List<String> unclaimedIn(String group) {
    Set<String> names = Set.copyOf(table.list(group));
    return names.stream()
        .filter(name -> !name.endsWith(CLAIM) && !names.contains(name + CLAIM))
        .sorted()
        .map(name -> nameIn(group, name))
        .toList();
  }

  private VersionFolders groups() {
    return new VersionFolders(table, path);
  }

  private String nameIn(String group, String name) {
    return group.substring(path.length() + 1) + "/" + name;
  }

  /**
   * Claims a subfolder for a batch, and returns false if the job has abandoned it. The caller must
   * then check that the files exist, since an abandoned subfolder's claim does not stay.
   */
  public boolean claim(String name, String tableId, StreamMark.@Nullable Epoch epoch) {
    StagedClaimProto.Builder claim = StagedClaimProto.newBuilder().setTableId(tableId);
    if (epoch != null) {
      claim.setEpoch(
          StagedBatchProto.Epoch.newBuilder()
              .setQueryId(epoch.queryId())
              .setNumber(epoch.number()));
    }
    return table.createIfAbsent(claimOf(name), claim.build().toByteArray())
        || readClaim(name).filter(claim.build()::equals).isPresent();
  }

  /** Deletes some subfolders or files, except those that a commit has claimed. */
  public void abandon(List<String> names) {
    table.inParallel(names.stream().<Supplier<Boolean>>map(name -> () -> abandon(name)).toList());
  }

  private boolean abandon(String name) {
    boolean isOurs =
        !table.exists(claimOf(name)) && table.createIfAbsent(claimOf(name), new byte[0]);
    if (isOurs) {
      table.delete(pathOf(name));
      table.delete(claimOf(name));
    }
    return isOurs;
  }

  /** The paths of the inner folders that may hold a subfolder from below a version. */
  List<String> groupsBelow(long limit) {
    return groups().below(limit);
  }

  /** The names of the claimed subfolders from below a version, in one of those inner folders. */
  List<String> claimedIn(String group, long limit) {
    return table.list(group).stream()
        .map(CLAIM_FILE::matcher)
        .filter(claim -> claim.matches() && Long.parseLong(claim.group(1)) < limit)
        .map(claim -> nameIn(group, claim.group().substring(0, claim.end() - CLAIM.length())))
        .toList();
  }

  /**
   * Whether no commit after a version can add a claimed subfolder's files to the table.
   *
   * @param version one that is no older than the subfolder
   * @param tableIds those of the versions up to that one that can still be read or restored
   */
  boolean isSettled(String name, Snapshot version, Set<String> tableIds) {
    StagedClaimProto claim = readClaim(name).orElse(null);
    if (claim == null) {
      return false;
    } else if (!tableIds.contains(claim.getTableId())) {
      // The table was replaced, or this is the empty claim of an abandoned subfolder.
      return true;
    } else if (!claim.hasEpoch()) {
      return version.labels().contains(path);
    }
    return claim.getEpoch().getNumber() < nextBatch(claim.getEpoch().getQueryId(), version);
  }

  /** The number of the first batch of a stream that a version lacks. */
  public static long nextBatch(String queryId, Snapshot version) {
    StreamMark mark = version.streams().get(Lease.keyOf(queryId));
    StreamMark.Epoch last = mark == null ? null : mark.last();
    return last == null ? 0 : last.number() + 1;
  }

  /**
   * Deletes the empty folders that may hold a subfolder from below a version, and this one if it is
   * then empty.
   */
  public void deleteEmptyBelow(long limit) {
    // Even a folder that later versions belong in goes, or that of an ended job would stay for
    // long.
    groups().deleteEmpty(groupsBelow(limit), Long.MAX_VALUE);
    table.child(path).deleteIfEmpty();
  }

  /** The path of a subfolder or a file, inside the table. */
  public String pathOf(String name) {
    return path + "/" + name;
  }

  String claimOf(String name) {
    return pathOf(name) + CLAIM;
  }

  private Optional<StagedClaimProto> readClaim(String name) {
    try {
      return Optional.of(StagedClaimProto.parseFrom(table.read(claimOf(name))));
    } catch (InvalidProtocolBufferException e) {
      throw new CarbyneException(
          ErrorCode.CORRUPT,
          "The claim %s/%s cannot be read. Restore it from a copy."
              .formatted(table.location(), claimOf(name)),
          e);
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
