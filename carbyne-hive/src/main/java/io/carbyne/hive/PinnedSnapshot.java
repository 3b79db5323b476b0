package io.carbyne.hive;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.Schemas;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Schema;
import io.carbyne.hadoop.HadoopStorage;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.session.SessionStateUtil;

/** Pins a query to one version of a table, from compilation through to its tasks. */
final class PinnedSnapshot {
  private static final String FOLDER = "carbyne.query.folder";
  private static final String VERSION = "carbyne.query.version";
  private static final String COMMIT = "carbyne.query.commit";
  private static final String SCHEMA = "carbyne.query.schema";

  private PinnedSnapshot() {}

  /**
   * Opens a table with no cache shared between queries, since they may belong to different users.
   */
  private static TableHandle open(Configuration settings, String location) {
    return new Catalog().table(HadoopStorage.at(new Path(location), settings));
  }

  /** Returns the version that was newest when the query first asked for this table. */
  static Snapshot ofQuery(Configuration settings, String location) {
    String key = "carbyne.snapshot." + location;
    return SessionStateUtil.getResource(settings, key)
        .map(Snapshot.class::cast)
        .orElseGet(
            () -> {
              Snapshot newest = open(settings, location).snapshot();
              newest.definition().requireRows(location);
              SessionStateUtil.addResource(settings, key, newest);
              return newest;
            });
  }

  /**
   * Returns the job properties that record the table's folder, and the pinned version and schema.
   */
  static Map<String, String> describe(Configuration settings, String location) {
    Snapshot snapshot = ofQuery(settings, location);
    byte[] schema = Schemas.encode(snapshot.definition().schema());
    return Map.of(
        FOLDER, location,
        VERSION, Long.toString(snapshot.version()),
        COMMIT, snapshot.commitId(),
        SCHEMA, Base64.getEncoder().encodeToString(schema));
  }

  static TableHandle tableOfJob(Configuration job) {
    return open(job, requireNonNull(job.getRaw(FOLDER), FOLDER));
  }

  static Snapshot ofJob(Configuration job, TableHandle table) {
    Snapshot snapshot = table.snapshotAt(Long.parseLong(requireNonNull(job.get(VERSION), VERSION)));
    if (!snapshot.commitId().equals(job.get(COMMIT))) {
      throw new CarbyneException(
          ErrorCode.NOT_FOUND,
          "The table at %s was replaced as the query began. Run the query again."
              .formatted(table.storage().location()));
    }
    return snapshot;
  }

  /**
   * Returns the schema in the job's properties, so that no task has to read the log. It is empty
   * while the query is being compiled.
   */
  static Optional<Schema> schema(Properties table) {
    String text = table.getProperty(SCHEMA);
    return text == null
        ? Optional.empty()
        : Optional.of(Schemas.decode(Base64.getDecoder().decode(text)));
  }
}
