package io.carbyne.format.file;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.encoding.PageOutput;
import io.carbyne.format.proto.BlockletProto;
import io.carbyne.format.proto.FooterProto;
import io.carbyne.format.storage.Checksums;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.NestedVector;
import io.carbyne.format.vector.Vector;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes one data file. It holds one page of plain rows, and one blocklet of encoded ones. */
public final class DataFileWriter implements AutoCloseable {
  public static final String SUFFIX = ".carbyne";
  public static final int MAX_ROWS = Integer.MAX_VALUE - 1;

  private final FileOutput out;
  private final Schema schema;
  private final WriteOptions options;
  private final PageOutput scratch = new PageOutput();
  private final List<ColumnWriter> columns = new ArrayList<>();
  private final FooterProto.Builder footer = FooterProto.newBuilder();
  private final List<BlockletSummary> blocklets = new ArrayList<>();
  private final List<Integer> blockletPages = new ArrayList<>();
  private List<Vector> page;
  private int pageRows;
  private long pageBytes;
  private long blockletBytes;
  private int rowCount;

  /** The writer owns the stream, and will close it. The name is used only in error messages. */
  public DataFileWriter(OutputStream stream, String name, Schema schema, WriteOptions options) {
    this.out = new FileOutput(stream, name);
    this.schema = schema;
    this.options = options;
    this.page = Batch.newColumns(schema);
    Set<Integer> entries =
        schema.allFields().stream()
            .filter(field -> field.type().layout() == Layout.LIST)
            .flatMap(list -> list.type().children().stream())
            .map(Field::id)
            .collect(Collectors.toSet());
    for (Field field : schema.allFields()) {
      columns.add(
          new ColumnWriter(
              field, new PageEncoder(scratch, options.zstd(), entries.contains(field.id()))));
    }
  }

  /** Copies the rows. */
  public void write(Batch batch) {
    write(batch, 0, batch.rowCount());
  }

  /** Copies the rows from {@code start} to before {@code end}. */
  public void write(Batch batch, int start, int end) {
    if (end - start > MAX_ROWS - rowCount) {
      throw new CarbyneException(
          ErrorCode.LIMIT_EXCEEDED,
          "A data file holds at most %s rows. Start another.".formatted(MAX_ROWS));
    }
    for (int from = start; from < end; ) {
      int limit = Math.min(end, from + options.pageRows() - pageRows);
      int to = batch.endWithin(from, limit, options.pageBytes() - pageBytes);
      for (int i = 0; i < page.size(); i++) {
        page.get(i).appendRange(batch.column(i), from, to);
      }
      pageBytes += batch.sizeInBytes(from, to);
      pageRows += to - from;
      rowCount += to - from;
      if (pageRows == options.pageRows() || pageBytes >= options.pageBytes()) {
        endPage();
      }
      from = to;
    }
  }

  public int rowCount() {
    return rowCount;
  }

  /** The bytes written so far, plus an estimate for the blocklet that is being built. */
  public long estimatedLength() {
    return out.position() + blockletBytes;
  }

  /** Completes the file and closes its stream. */
  public DataFileSummary finish() {
    endPage();
    endBlocklet();
    writeHeaderOnce();
    footer.setIndexesOffset(out.position());
    for (ColumnWriter column : columns) {
      byte[] index = column.index();
      out.write(index);
      footer.addFieldIds(column.fieldId());
      footer.addIndexLengths(index.length).addIndexChecksums(Checksums.of(index));
    }
    scratch.encodings().forEach(encoding -> footer.addEncodings(encoding.name()));
    byte[] footerBytes = footer.build().toByteArray();
    int checksum = Checksums.of(footerBytes);
    byte[] trailer = new byte[FileFormat.TRAILER_BYTES];
    FileFormat.littleEndian(trailer)
        .putInt(footerBytes.length)
        .putInt(checksum)
        .putInt(FileFormat.MAGIC);
    out.write(footerBytes);
    out.write(trailer);
    out.close();
    return new DataFileSummary(out.position(), checksum, blocklets);
  }

  /** Closes the stream. If {@link #finish} was not called, the output is not a valid data file. */
  @Override
  public void close() {
    out.close();
  }

  private void writeHeaderOnce() {
    if (out.position() == 0) {
      byte[] fields = SchemaCodec.encode(schema).toByteArray();
      byte[] header = new byte[FileFormat.PREAMBLE_BYTES + fields.length];
      FileFormat.littleEndian(header)
          .putInt(FileFormat.MAGIC)
          .putInt(FileFormat.VERSION)
          .put(fields);
      out.write(header);
      footer.setHeaderLength(header.length).setHeaderChecksum(Checksums.of(header));
    }
  }

  /** Ends the page early, so that the next rows do not widen its statistics. */
  public void endPage() {
    if (pageRows == 0) {
      return;
    }
    Iterator<ColumnWriter> writers = columns.iterator();
    page.forEach(vector -> addPage(vector, writers));
    page = Batch.recycle(page, 2 * options.pageBytes());
    blockletPages.add(pageRows);
    pageRows = 0;
    pageBytes = 0;
    blockletBytes = columns.stream().mapToLong(ColumnWriter::estimatedBytes).sum();
    if (columns.stream().mapToLong(ColumnWriter::heldBytes).sum() >= options.blockletBytes()) {
      endBlocklet();
    }
  }

  private static void addPage(Vector vector, Iterator<ColumnWriter> writers) {
    writers.next().addPage(vector);
    if (vector instanceof NestedVector nested) {
      for (int i = 0; i < vector.type().children().size(); i++) {
        addPage(nested.child(i), writers);
      }
    }
  }

  private void endBlocklet() {
    if (blockletPages.isEmpty()) {
      return;
    }
    writeHeaderOnce();
    if (options.outlines()) {
      writeOutlines();
    }
    Map<Integer, BlockletSummary.Column> chunks = new HashMap<>();
    for (ColumnWriter column : columns) {
      chunks.put(column.fieldId(), column.writeChunk(out));
    }
    int rows = blockletPages.stream().mapToInt(Integer::intValue).sum();
    blocklets.add(new BlockletSummary(rowCount - rows, rows, chunks));
    footer.addBlocklets(BlockletProto.newBuilder().addAllPageRows(blockletPages));
    blockletPages.clear();
    blockletBytes = 0;
  }

  /** The outlines of one page of all the columns lie together, so that one request fetches them. */
  private void writeOutlines() {
    Set<Integer> flat =
        schema.fields().stream()
            .filter(field -> field.type().children().isEmpty())
            .map(Field::id)
            .collect(Collectors.toSet());
    for (int page = 0; page < blockletPages.size(); page++) {
      for (ColumnWriter column : columns) {
        if (flat.contains(column.fieldId())) {
          column.writeOutline(page, out);
        }
      }
    }
  }
}
