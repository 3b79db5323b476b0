package io.carbyne.hadoop;

import io.carbyne.format.storage.NotCreatedException;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Some S3-compatible stores ignore a put's condition, and would let one commit overwrite another.
 * Each client tests its store before its first commit, since a table may have been copied there.
 */
final class ConditionalPutCheck {
  private static final System.Logger LOG = System.getLogger(ConditionalPutCheck.class.getName());

  /**
   * Two puts are not enough: the second can succeed on a correct store, if a clean-up has just
   * deleted the first file.
   */
  private static final int PUTS = 3;

  private volatile boolean passed;

  /**
   * Tests the store with a file named as a draft of the target. The caller is allowed to write
   * there, and clean-up removes any draft that is left.
   */
  void require(HadoopClient client, Path target) {
    if (passed) {
      return;
    }
    Path trial = AtomicCreate.draftOf(target);
    try {
      passed = refusesRepeatedPut(client.files(), trial);
    } catch (IOException e) {
      throw NotCreatedException.failure(
          target.toString(), e, "Check that the folder can be written to.");
    } finally {
      discard(client, trial);
    }
    if (!passed) {
      throw NotCreatedException.unsupported(
          "The storage of %s overwrote a file that it was told only to create, so it would lose commits. Use one that has conditional writes."
              .formatted(target));
    }
  }

  private static boolean refusesRepeatedPut(FileSystem files, Path trial) throws IOException {
    for (int put = 0; put < PUTS; put++) {
      if (!AtomicCreate.put(files, trial, new byte[1])) {
        return true;
      }
    }
    return false;
  }

  private static void discard(HadoopClient client, Path trial) {
    try {
      client.requests.deleteFiles(List.of(trial));
    } catch (IOException e) {
      // A writer that may only add files can still commit.
      LOG.log(System.Logger.Level.DEBUG, "Could not delete " + trial, e);
    }
  }
}
