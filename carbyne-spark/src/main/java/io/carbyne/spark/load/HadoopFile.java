package io.carbyne.spark.load;

import io.carbyne.core.csv.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** A file to load, on any file system that Hadoop knows. */
record HadoopFile(
    URI uri, long length, boolean compressed, Broadcast<SerializableConfiguration> settings)
    implements SourceFile {

  @Override
  public String name() {
    return new Path(uri).toString();
  }

  @Override
  public InputStream open(long offset) throws IOException {
    Path path = new Path(uri);
    Configuration hadoop = settings.value().value();
    FSDataInputStream stored = fileSystem(path, hadoop).open(path);
    try {
      stored.seek(offset);
      CompressionCodec codec = compressed ? codec(path, new CompressionCodecFactory(hadoop)) : null;
      return codec == null ? stored : codec.createInputStream(stored);
    } catch (IOException | RuntimeException e) {
      stored.close();
      throw e;
    }
  }

  /** The codec that a file's suffix names, in any letter case. */
  static @Nullable CompressionCodec codec(Path file, CompressionCodecFactory codecs) {
    return codecs.getCodec(new Path(file.toString().toLowerCase(Locale.ROOT)));
  }

  /** The layer that looks for .crc files is slow, and cannot open a name with a colon. */
  static FileSystem fileSystem(Path path, Configuration hadoop) throws IOException {
    FileSystem files = path.getFileSystem(hadoop);
    return files instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : files;
  }
}
