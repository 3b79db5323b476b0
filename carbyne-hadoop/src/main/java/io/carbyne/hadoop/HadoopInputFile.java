package io.carbyne.hadoop;

import io.carbyne.format.storage.RangeSource;
import java.io.IOException;
import java.lang.ref.Reference;
import org.apache.hadoop.fs.Path;

/** A file on a file system that already acts for one user, whichever thread reads it. */
final class HadoopInputFile implements RangeSource {
  private final HadoopClient client;
  private final Path path;
  private final long length;

  private final Requests.RangeReader reader;

  HadoopInputFile(HadoopClient client, Path path, long length) throws IOException {
    this.client = client;
    this.path = path;
    this.length = length;
    this.reader = client.requests.open(path, length);
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public void read(long position, byte[] into, int offset, int count) {
    try {
      reader.read(position, into, offset, count);
    } catch (IOException e) {
      throw HadoopStorage.readFailure("read", path, e);
    } finally {
      Reference.reachabilityFence(client);
    }
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      throw HadoopStorage.failure("close", path, e);
    }
  }
}
