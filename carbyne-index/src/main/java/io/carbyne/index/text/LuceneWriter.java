package io.carbyne.index.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.api.index.IndexSource;
import io.carbyne.api.index.Key;
import io.carbyne.index.ByteWriter;
import io.carbyne.index.CountingOutput;
import io.carbyne.index.TableOfContents;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LogByteSizeMergePolicy;
import org.apache.lucene.index.MergePolicy;
import org.apache.lucene.index.SerialMergeScheduler;

/** Builds a Lucene index of one segment on local disk, and packs its files into one. */
final class LuceneWriter {
  private static final int MAX_BUFFER_MEGABYTES = 256;

  private LuceneWriter() {}

  static void write(IndexSource source, int columnCount, OutputStream out) throws IOException {
    try (ScratchDirectory folder = new ScratchDirectory(source)) {
      try (IndexWriter writer = new IndexWriter(folder, configure(source.memoryBytes()))) {
        addRows(source, columnCount, writer);
        writer.forceMerge(1);
        writer.commit();
      }
      pack(folder, out);
    }
  }

  private static IndexWriterConfig configure(long memoryBytes) {
    // This policy merges only adjacent segments, so each document's number stays equal to its row's
    // number.
    MergePolicy inOrder = new LogByteSizeMergePolicy();
    inOrder.setNoCFSRatio(0);
    return new IndexWriterConfig(Words.ANALYZER)
        .setMergePolicy(inOrder)
        .setMergeScheduler(new SerialMergeScheduler())
        .setUseCompoundFile(false)
        .setCommitOnClose(false)
        .setRAMBufferSizeMB(Math.max(1, Math.min(MAX_BUFFER_MEGABYTES, memoryBytes / 2e6)));
  }

  private static void addRows(IndexSource source, int columnCount, IndexWriter writer)
      throws IOException {
    FieldType unscored = new FieldType(TextField.TYPE_NOT_STORED);
    unscored.setOmitNorms(true);
    List<Field> document =
        IntStream.range(0, columnCount)
            .mapToObj(i -> new Field(Words.field(i), "", unscored))
            .toList();
    source.forEachRow(
        row -> {
          for (int column = 0; column < columnCount; column++) {
            Key text = row.get(column);
            document.get(column).setStringValue(text == null ? "" : text.asString());
          }
          writer.addDocument(document);
        });
  }

  /**
   * Concatenates Lucene's files. The smallest go last, so that a reader fetches them together with
   * the table of contents.
   */
  private static void pack(ScratchDirectory folder, OutputStream stream) throws IOException {
    Map<String, Long> lengths = new HashMap<>();
    for (String name : folder.listAll()) {
      lengths.put(name, folder.fileLength(name));
    }
    CountingOutput out = new CountingOutput(stream);
    ByteWriter contents = new ByteWriter();
    for (Map.Entry<String, Long> file :
        lengths.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .toList()) {
      byte[] name = file.getKey().getBytes(UTF_8);
      contents.bytes(name, 0, name.length).number(out.position()).number(file.getValue());
      folder.copyTo(file.getKey(), out);
    }
    TableOfContents.write(contents, LuceneProvider.VERSION, out);
  }
}
