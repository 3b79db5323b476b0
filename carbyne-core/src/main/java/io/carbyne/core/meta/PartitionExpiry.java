package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Value;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** When a table's partitions of time are dropped. */
public final class PartitionExpiry {
  private static final List<Transform> FINEST_FIRST =
      List.of(
          Transform.IDENTITY, Transform.HOURS, Transform.DAYS, Transform.MONTHS, Transform.YEARS);

  /** A time with no zone is old enough everywhere once it is so here. */
  private static final ZoneOffset WESTERNMOST = ZoneOffset.ofHours(-12);

  private final PartitionField field;
  private final int level;
  private final long count;
  private final ChronoUnit unit;

  private PartitionExpiry(TableDefinition definition, String age) {
    List<PartitionField> ofTime = requireFit(definition);
    this.field =
        Collections.min(
            ofTime, Comparator.comparingInt(one -> FINEST_FIRST.indexOf(one.transform())));
    this.level = definition.partitioning().indexOf(field);
    List<String> words = List.of(age.toUpperCase(Locale.ROOT).split(" +", -1));
    this.count = Long.parseLong(words.get(0));
    this.unit = ChronoUnit.valueOf(words.get(1).endsWith("S") ? words.get(1) : words.get(1) + "S");
  }

  /** Empty if the table has no {@code EXPIRE_AFTER}. */
  public static Optional<PartitionExpiry> of(TableDefinition definition) {
    String age = MaintenanceSetting.EXPIRE_AFTER.valueIn(definition.properties(), Map.of());
    return age.isEmpty() ? Optional.empty() : Optional.of(new PartitionExpiry(definition, age));
  }

  /**
   * Returns the levels of time. It refuses a table that has none, or has them for several columns.
   */
  static List<PartitionField> requireFit(TableDefinition definition) {
    List<PartitionField> ofTime =
        definition.partitioning().stream().filter(PartitionExpiry::isOfTime).toList();
    if (ofTime.stream().map(PartitionField::column).distinct().count() != 1) {
      throw CarbyneException.invalid(
          "EXPIRE_AFTER drops partitions of time, so the table must be partitioned by exactly one date or timestamp column, as in PARTITIONED BY (days(ts)). Remove the property, and DELETE old rows by a condition.");
    }
    return ofTime;
  }

  private static boolean isOfTime(PartitionField level) {
    return FINEST_FIRST.contains(level.transform())
        && Transform.DAYS.accepts(level.column().type());
  }

  /** The partitions whose every possible row is too old at a time. That of null never is. */
  public Predicate<Partition> expiredAt(Instant now) {
    long firstKept = firstKeptAt(now);
    return partition ->
        partition.value(level) instanceof Value.Integral value && value.value() < firstKept;
  }

  /** Whether a segment was written with a row of such a partition. */
  public boolean mayHaveExpired(Segment segment, Instant now) {
    Statistics times = segment.statistics().get(field.column().id());
    return times != null
        && times.min() instanceof Value.Integral oldest
        && partitionOf(oldest.value()) < firstKeptAt(now);
  }

  private long firstKeptAt(Instant now) {
    ZoneOffset zone = field.column().type().kind() == Kind.TIMESTAMP ? ZoneOffset.UTC : WESTERNMOST;
    LocalDateTime cutoff = LocalDateTime.ofInstant(now, zone).minus(count, unit);
    return partitionOf(
        field.column().type().kind() == Kind.DATE
            ? cutoff.toLocalDate().toEpochDay()
            : TimeUnit.SECONDS.toMicros(cutoff.toEpochSecond(ZoneOffset.UTC)));
  }

  private long partitionOf(long time) {
    return field.isIdentity() ? time : field.transform().unitOf(time, field.column().type().kind());
  }
}
