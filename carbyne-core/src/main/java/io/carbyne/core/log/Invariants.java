package io.carbyne.core.log;

import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Milestones;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.SegmentId;
import io.carbyne.core.meta.SegmentStatistics;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.util.List;
import java.util.stream.Stream;

/**
 * The conditions that the rest of the core assumes of a snapshot. Every entry is checked against
 * them when it is applied, which a writer does before it commits.
 */
final class Invariants {
  /** A manifest numbers two columns for each field. */
  private static final int MAX_FIELD_ID = 1 << 29;

  private Invariants() {}

  static Schema checked(Schema schema) {
    for (Field field : schema.allFields()) {
      require(field.id() >= 0 && field.id() <= MAX_FIELD_ID, "a field's id is out of range");
    }
    return schema;
  }

  static Segment checked(Segment segment) {
    require(SegmentId.of(segment).toString().equals(segment.id()), "a segment's id is misspelled");
    Segment.Totals live = segment.live();
    require(
        live.files() >= 0 && live.files() <= live.rows() && live.files() <= live.bytes(),
        "a segment has more files than rows or bytes");
    for (int file : segment.state().removedFiles()) {
      require(file >= 0 && file < segment.fileCount(), "a removed file is not the segment's");
    }
    segment.state().deletes().values().forEach(Invariants::checked);
    require(segment.rowCount() >= 0, "a segment has lost more rows than it had");
    if (segment.isLive()) {
      StoredPaths.checked(segment.manifest().path());
      require(!segment.statistics().equals(SegmentStatistics.NONE), "a segment has no statistics");
    }
    return segment;
  }

  static DeletionVector checked(DeletionVector vector) {
    StoredPaths.checked(vector.path());
    require(
        vector.offset() >= 0 && vector.length() >= 0 && vector.rows() >= 0,
        "a deletion vector has a negative size");
    return vector;
  }

  static void checkFit(Stream<Segment> segments, List<Schema> schemas, TableDefinition definition) {
    require(
        segments
            .filter(Segment::isLive)
            .mapToInt(Segment::schema)
            .distinct()
            .mapToObj(schemas::get)
            .allMatch(
                stored ->
                    stored.equals(definition.schema()) || SchemaMapping.fits(stored, definition)),
        "the table's columns cannot hold a segment's rows");
  }

  static void check(DataMap dataMap, List<Schema> schemas) {
    List<Field> known =
        schemas.stream()
            .flatMap(schema -> (dataMap.isIndex() ? schema.fields() : schema.allFields()).stream())
            .toList();
    require(
        dataMap.columnIds().stream()
            .allMatch(id -> known.stream().anyMatch(field -> field.id() == id)),
        "the " + dataMap + " has a column that the table never had");
  }

  static DerivedFile checked(DerivedFile file) {
    StoredPaths.checked(file.path());
    require(
        file.length() >= 0
            && file.entries() >= 0
            && file.entries() <= Integer.MAX_VALUE
            && file.sources().stream().allMatch(source -> source.file() >= 0 && source.rows() >= 0),
        "a derived file has a size that is out of range");
    return file;
  }

  static void check(Milestones milestones, long version) {
    require(
        Stream.of(
                milestones.horizon(),
                milestones.update(),
                milestones.restore(),
                milestones.rearrangement())
            .allMatch(milestone -> milestone >= 0 && milestone <= version),
        "a milestone lies past its version");
    require(
        milestones.firstNested() >= 0 && milestones.firstNested() <= version + 1,
        "the log's nested folders begin past its version");
    require(
        milestones.reaches().newest().size() < Long.SIZE - 1
            && milestones.reaches().newest().stream()
                .allMatch(commit -> commit >= 0 && commit <= version),
        "a commit that reaches back lies past its version");
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
