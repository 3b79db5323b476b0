package io.carbyne.trino;

import io.airlift.slice.Slice;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.PointerType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.DateType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Set;

/** Finds the snapshot that FOR VERSION AS OF or FOR TIMESTAMP AS OF names. */
final class TimeTravel {
  private static final Set<Type> INTEGERS =
      Set.of(TinyintType.TINYINT, SmallintType.SMALLINT, IntegerType.INTEGER, BigintType.BIGINT);

  private TimeTravel() {}

  static Snapshot snapshot(
      ConnectorSession session, TableHandle table, ConnectorTableVersion version) {
    if (version.getPointerType() == PointerType.TEMPORAL) {
      return table.snapshotAsOf(
          instant(
              version.getVersionType(),
              version.getVersion(),
              session.getTimeZoneKey().getZoneId()));
    } else if (version.getVersion() instanceof Slice tag
        && version.getVersionType() instanceof VarcharType) {
      return table.snapshotTagged(tag.toStringUtf8());
    } else if (!INTEGERS.contains(version.getVersionType())) {
      throw CarbyneException.invalid(
          "A version cannot be of type %s. Give a number from the table's $history, or a tag's name.",
          version.getVersionType());
    }
    return table.snapshotAt((Long) version.getVersion());
  }

  /**
   * Converts Trino's time to an instant. Milliseconds are enough, since commit times have no more.
   * A time with no zone is read in the session's zone.
   */
  private static Instant instant(Type type, Object time, ZoneId zone) {
    if (time instanceof LongTimestampWithTimeZone precise) {
      return Instant.ofEpochMilli(precise.getEpochMillis());
    } else if (type instanceof TimestampWithTimeZoneType) {
      return Instant.ofEpochMilli(DateTimeEncoding.unpackMillisUtc((Long) time));
    } else if (type instanceof DateType) {
      return LocalDate.ofEpochDay((Long) time).atStartOfDay(zone).toInstant();
    }
    long micros = time instanceof LongTimestamp precise ? precise.getEpochMicros() : (Long) time;
    return Instant.EPOCH
        .plus(micros, ChronoUnit.MICROS)
        .atZone(ZoneOffset.UTC)
        .withZoneSameLocal(zone)
        .toInstant();
  }
}
