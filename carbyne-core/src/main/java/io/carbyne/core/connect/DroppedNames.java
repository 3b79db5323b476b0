package io.carbyne.core.connect;

import io.carbyne.core.meta.Snapshot;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names that dropped tables, and the next tables of their names, have in a database's folder.
 */
final class DroppedNames {
  private static final String ID = "[0-9a-f]{8}";
  private static final String DROPPED = ".dropped-";

  /** What may follow a table's name in the name of its folder, or of an external table's record. */
  private static final Pattern SUFFIX =
      Pattern.compile(
          "(?:\\.%1$s)?(?:\\.dropped-(?<time>[0-9]{1,15})-(?<id>%1$s)(?<external>\\.external)?)?"
              .formatted(ID));

  private static final Pattern OTHER_FOLDER = Pattern.compile("\\w+\\." + ID);

  /** What the name of a folder that is set aside, or of an external table's record, says. */
  record Aside(Instant time, String id, boolean external) {}

  private DroppedNames() {}

  static String tableOf(String file) {
    return file.contains(".") ? file.substring(0, file.indexOf('.')) : file;
  }

  static boolean isFileOf(String table, String file) {
    return file.startsWith(table) && SUFFIX.matcher(file.substring(table.length())).matches();
  }

  /** Empty for a folder in which a live table may be. */
  static Optional<Aside> parse(String table, String file) {
    Matcher suffix = SUFFIX.matcher(file.substring(table.length()));
    return suffix.matches() && suffix.group("time") != null
        ? Optional.of(
            new Aside(
                Instant.ofEpochMilli(Long.parseLong(suffix.group("time"))),
                suffix.group("id"),
                suffix.group("external") != null))
        : Optional.empty();
  }

  static boolean isSetAside(DroppedTable table) {
    return parse(table.name(), table.file()).isPresent();
  }

  /** Whether this is the name of a folder that a table got because its own was in use. */
  static boolean isOtherFolder(String name) {
    return OTHER_FOLDER.matcher(name).matches();
  }

  static String newOtherFolder(String table) {
    return table + "." + newId();
  }

  static String idOf(Snapshot dropped) {
    return "%08x".formatted(dropped.commitId().hashCode());
  }

  static String asideName(String table, Snapshot dropped) {
    return asideName(table, dropped.droppedAt().orElseThrow(), idOf(dropped));
  }

  /** For a table whose drop is not a commit. */
  static String newAsideName(String table) {
    return asideName(table, Instant.now(), newId());
  }

  static String newExternalRecord(String table) {
    return newAsideName(table) + ".external";
  }

  private static String asideName(String table, Instant time, String id) {
    return table + DROPPED + time.toEpochMilli() + "-" + id;
  }

  private static String newId() {
    return UUID.randomUUID().toString().substring(0, 8);
  }
}
