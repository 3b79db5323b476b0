package io.carbyne.spark.catalyst.load;

import io.carbyne.hadoop.HadoopClient;
import io.carbyne.load.source.SourceErrors;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.value.FolderValues;
import io.carbyne.spark.catalyst.shim.Sessions;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Reference;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** A file to load, on any file system that Hadoop knows. */
record HadoopFile(
    URI uri,
    long length,
    boolean compressed,
    FolderValues folders,
    Broadcast<SerializableConfiguration> settings)
    implements SourceFile {

  /** Makes listed files ready to be opened in tasks. */
  static List<HadoopFile> of(SparkSession spark, List<FileStatus> files, PartitionFolders folders) {
    Configuration hadoop = Sessions.hadoopSettings(spark);
    Broadcast<SerializableConfiguration> settings =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .broadcast(new SerializableConfiguration(hadoop));
    CompressionCodecFactory codecs = new CompressionCodecFactory(hadoop);
    return files.stream()
        .map(
            file ->
                new HadoopFile(
                    file.getPath().toUri(),
                    file.getLen(),
                    codec(file.getPath(), codecs) != null,
                    folders.of(file.getPath()),
                    settings))
        .toList();
  }

  @Override
  public String name() {
    return new Path(uri).toString();
  }

  @Override
  public InputStream open(long offset) throws IOException {
    Path path = new Path(uri);
    Configuration hadoop = settings.value().value();
    HadoopClient client = HadoopClient.of(path, hadoop);
    FSDataInputStream stored = fileSystem(client).open(path);
    try {
      stored.seek(offset);
      CompressionCodec codec = compressed ? codec(path, new CompressionCodecFactory(hadoop)) : null;
      return new FilterInputStream(codec == null ? stored : codec.createInputStream(stored)) {
        @Override
        public void close() throws IOException {
          try {
            super.close();
          } finally {
            // The client must stay reachable until here, since its file system is closed once
            // nothing refers to it.
            Reference.reachabilityFence(client);
          }
        }
      };
    } catch (IOException | RuntimeException e) {
      stored.close();
      throw e;
    }
  }

  /** Whether the file is empty after decompression. */
  boolean isEmpty() {
    if (!compressed || length == 0) {
      return length == 0;
    }
    try (InputStream bytes = open(0)) {
      return bytes.read() < 0;
    } catch (IOException e) {
      throw SourceErrors.unreadable(this, e);
    }
  }

  /** The codec that a file's suffix names, in any letter case. */
  static @Nullable CompressionCodec codec(Path file, CompressionCodecFactory codecs) {
    return codecs.getCodec(new Path(file.toString().toLowerCase(Locale.ROOT)));
  }

  /**
   * Returns the file system without Hadoop's checksum layer, which is slow and cannot open a name
   * with a colon.
   */
  static FileSystem fileSystem(HadoopClient client) {
    FileSystem files = client.files();
    return files instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : files;
  }
}
