package io.carbyne.core.scan;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.meta.Segment;
import io.carbyne.format.file.BlockletSummary;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Match;
import io.carbyne.format.filter.Statistics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A segment as one scan sees it: under the snapshot's schema, and with the scan's filter. */
final class SegmentView {
  final SegmentRows rows;
  final Segment segment;
  final SchemaMapping mapping;

  /** The scan's filter, in terms of what the segment's files hold. */
  final Filter filter;

  private final TableReader table;
  private final Match match;
  private final Map<Integer, Statistics> decoded = new ConcurrentHashMap<>();
  private final Map<Integer, List<BlockletSummary.Column>> chunks = new ConcurrentHashMap<>();

  SegmentView(TableReader table, SegmentRows rows, Filter filter) {
    this.table = table;
    this.rows = rows;
    this.segment = rows.segment();
    this.mapping = rows.mapping();
    this.filter = mapping.toStored(filter);
    this.match = this.filter.match(this::storedStatistics);
  }

  Match match() {
    return match;
  }

  /** The blocklets that may hold a row that passes. */
  List<BlockletRange> ranges() {
    Match ofSegment = match();
    List<BlockletRange> ranges = new ArrayList<>();
    for (DataFile file :
        ofSegment == Match.NONE ? List.<DataFile>of() : table.files().liveFiles(segment)) {
      RowChoice choice = rows.choiceIn(file.number());
      if (choice == null) {
        continue;
      }
      for (DataFile.Blocklet blocklet : file.blocklets()) {
        Match match =
            ofSegment == Match.ALL
                ? ofSegment
                : filter.match(id -> chunk(id, blocklet).statistics());
        if (match != Match.NONE) {
          ranges.add(
              new BlockletRange(
                  this, file, choice, blocklet, blocklet.rows(), match == Match.ALL, null));
        }
      }
    }
    return ranges;
  }

  /** A field's statistics over the whole segment, in the snapshot's types. */
  Statistics statistics(int fieldId) {
    return mapping.toCurrent(fieldId, segment.live().rows(), () -> storedStatistics(fieldId));
  }

  Statistics statistics(int fieldId, DataFile.Blocklet blocklet) {
    return mapping.toCurrent(
        fieldId, blocklet.rows().size(), () -> chunk(fieldId, blocklet).statistics());
  }

  long storedBytes(int fieldId, DataFile.Blocklet blocklet) {
    return fieldId != RowAddresses.COLUMN.id() && mapping.isStored(fieldId)
        ? chunk(fieldId, blocklet).storedBytes()
        : 0;
  }

  /** Decodes a field's statistics once, though the filter and the estimates both ask for them. */
  private Statistics storedStatistics(int fieldId) {
    return decoded.computeIfAbsent(fieldId, id -> requireNonNull(segment.statistics().get(id)));
  }

  private BlockletSummary.Column chunk(int fieldId, DataFile.Blocklet blocklet) {
    return chunks
        .computeIfAbsent(fieldId, id -> table.files().chunks(segment, id))
        .get(blocklet.manifestRow());
  }
}
