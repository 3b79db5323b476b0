package io.carbyne.hive;

import io.carbyne.core.connect.Split;
import io.carbyne.hadoop.HadoopStorage;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.FileSplit;

/**
 * A split in the form that Hive sends to a task. Its path is the table's folder, because Hive finds
 * a split's table by the path.
 */
public final class HiveSplit extends FileSplit {
  private final BytesWritable rows;

  /** Hadoop calls this constructor, and then {@link #readFields}. */
  public HiveSplit() {
    rows = new BytesWritable();
  }

  /** Tez groups splits by their length, which need only be an estimate. */
  HiveSplit(Path folder, int number, long length, Split split) {
    super(folder, number * length, length, new String[0]);
    rows = new BytesWritable(split.encode());
  }

  Split decode(Configuration job) {
    return Split.decode(rows.copyBytes(), HadoopStorage.at(getPath(), job));
  }

  @Override
  public void write(DataOutput out) throws IOException {
    super.write(out);
    rows.write(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    super.readFields(in);
    rows.readFields(in);
  }
}
