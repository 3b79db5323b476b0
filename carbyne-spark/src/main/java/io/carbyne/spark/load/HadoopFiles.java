package io.carbyne.spark.load;

import io.carbyne.core.csv.SourceFile;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;

/** Makes listed files ready to be opened in tasks. */
record HadoopFiles(JavaSparkContext context, Configuration hadoop) {
  List<SourceFile> of(List<FileStatus> files) {
    Broadcast<SerializableConfiguration> settings =
        context.broadcast(new SerializableConfiguration(hadoop));
    CompressionCodecFactory codecs = new CompressionCodecFactory(hadoop);
    return files.stream()
        .<SourceFile>map(
            f ->
                new HadoopFile(
                    f.getPath().toUri(),
                    f.getLen(),
                    HadoopFile.codec(f.getPath(), codecs) != null,
                    settings))
        .toList();
  }
}
