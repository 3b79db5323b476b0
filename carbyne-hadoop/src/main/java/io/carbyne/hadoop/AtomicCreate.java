package io.carbyne.hadoop;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Drafts;
import io.carbyne.format.storage.NotCreatedException;
import io.carbyne.format.storage.PendingFile;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Reference;
import java.util.Optional;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.web.WebHdfsFileSystem;

/**
 * The ways in which a file system can atomically create a complete file, unless its path is taken.
 */
enum AtomicCreate {
  /** HDFS renames atomically, and refuses to replace a file. */
  BY_RENAME {
    @Override
    boolean create(HadoopClient client, Path target, byte[] content) throws IOException {
      FileSystem files = client.files();
      Path draft = draftOf(target);
      try {
        try (OutputStream out = SyncedFile.create(files, draft)) {
          out.write(content);
        }
        // An empty file is only a marker, such as that of a dropped table, so it does not matter
        // which writer wins.
        if (content.length > 0) {
          client.subclusters.require(files, target.getParent());
        }
      } catch (IOException e) {
        discard(files, draft, e);
        throw NotCreatedException.failure(
            target.toString(), e, "Check that the folder can be written to.");
      } catch (CarbyneException e) {
        discard(files, draft, e);
        throw e;
      }
      return renameIfAbsent(files, draft, target);
    }

    @Override
    OutputStream createPlain(HadoopClient client, Path target) throws IOException {
      return SyncedFile.create(client.files(), target);
    }

    @Override
    void replace(HadoopClient client, Path target, byte[] content) throws IOException {
      FileSystem files = client.files();
      Path draft = draftOf(target);
      try {
        try (OutputStream out = files.create(draft, /* overwrite= */ false)) {
          out.write(content);
        }
        files.delete(target, false);
        // The rename is refused if another writer has just put its own content there.
        if (!files.rename(draft, target)) {
          files.delete(draft, false);
        }
      } catch (IOException e) {
        discard(files, draft, e);
        throw e;
      }
    }

    @Override
    PendingFile begin(HadoopClient client, Path target) throws IOException {
      Path draft = draftOf(target);
      OutputStream stream = SyncedFile.create(client.files(), draft);
      return new PendingFile(stream) {
        @Override
        public boolean publish() throws IOException {
          stream.close();
          return renameIfAbsent(client.files(), draft, target);
        }

        @Override
        public void discard() throws IOException {
          try {
            stream.close();
          } finally {
            client.files().delete(draft, false);
          }
        }
      };
    }
  },

  /**
   * S3 supports If-None-Match on a put. S3A's ordinary create only checks for the file first, so
   * two writers could both succeed.
   */
  BY_CONDITIONAL_PUT {
    @Override
    boolean create(HadoopClient client, Path target, byte[] content) throws IOException {
      if (content.length > 0) {
        requireConditions(client, target);
      }
      return put(client.files(), target, content);
    }

    @Override
    PendingFile begin(HadoopClient client, Path target) throws IOException {
      requireConditions(client, target);
      FSDataOutputStream stream = beginPut(client.files(), target);
      return new PendingFile(stream) {
        @Override
        public boolean publish() throws IOException {
          return finishPut(stream);
        }

        @Override
        public void discard() {
          try {
            stream.abort();
          } finally {
            Reference.reachabilityFence(client);
          }
        }
      };
    }

    /**
     * This does not check whether the file exists. Our names are unique, and the check would cost
     * two requests without preventing a race.
     */
    @Override
    FSDataOutputStream createPlain(HadoopClient client, Path target) throws IOException {
      FSDataOutputStreamBuilder<?, ?> put = client.files().createFile(target);
      put.overwrite(true).opt("fs.s3a.create.performance", true);
      return put.build();
    }

    @Override
    void replace(HadoopClient client, Path target, byte[] content) throws IOException {
      written(createPlain(client, target), content).close();
    }

    private void requireConditions(HadoopClient client, Path target) throws IOException {
      requireOffered(client.files(), target);
      client.conditionalPuts.require(client, target);
    }
  };

  private static final int RENAME_TRIES = 3;
  private static final String CONDITIONAL = "fs.option.create.conditional.overwrite";

  /**
   * Chooses by the file system's capabilities. The scheme is not reliable: {@code s3:} may be S3A,
   * and a mount under {@code hdfs:} may lead to S3.
   */
  static Optional<AtomicCreate> of(HadoopClient client, Path path) throws IOException {
    if (client.isObjectStore(path)) {
      return Optional.of(BY_CONDITIONAL_PUT);
    }
    // Only HDFS has storage policies, so they identify it. WebHDFS is excluded, since it cannot
    // sync a file to disk.
    boolean hdfs =
        client.files().hasPathCapability(path, CommonPathCapabilities.FS_STORAGEPOLICY)
            && !(client.files() instanceof WebHdfsFileSystem);
    return hdfs ? Optional.of(BY_RENAME) : Optional.empty();
  }

  abstract boolean create(HadoopClient client, Path target, byte[] content) throws IOException;

  abstract PendingFile begin(HadoopClient client, Path target) throws IOException;

  /** Creates a file whose name no other writer uses. It is durable once the stream is closed. */
  abstract OutputStream createPlain(HadoopClient client, Path target) throws IOException;

  abstract void replace(HadoopClient client, Path target, byte[] content) throws IOException;

  /** Makes a conditional put. Returns false if the path is taken. */
  static boolean put(FileSystem files, Path target, byte[] content) throws IOException {
    requireOffered(files, target);
    return finishPut(written(beginPut(files, target), content));
  }

  private static FSDataOutputStream written(FSDataOutputStream stream, byte[] content)
      throws IOException {
    try {
      stream.write(content);
    } catch (IOException | RuntimeException e) {
      // Closing the stream would publish the part that S3A has buffered.
      stream.abort();
      throw e;
    }
    return stream;
  }

  private static void requireOffered(FileSystem files, Path target) throws IOException {
    if (!files.hasPathCapability(target, CONDITIONAL)) {
      throw NotCreatedException.failure(
          target.toString(),
          new IOException("its file system offers no conditional put"),
          "Use S3A of Hadoop 3.4.2 or later, with fs.s3a.create.conditional.enabled left on.");
    }
  }

  private static FSDataOutputStream beginPut(FileSystem files, Path target) throws IOException {
    FSDataOutputStreamBuilder<?, ?> put = files.createFile(target);
    put.overwrite(true).must(CONDITIONAL, true);
    return put.build();
  }

  private static boolean finishPut(FSDataOutputStream stream) throws IOException {
    try {
      stream.close();
      return true;
    } catch (IOException e) {
      requireTaken(e);
      return false;
    }
  }

  private static void requireTaken(IOException failure) throws IOException {
    // The class is matched by name, since S3A is not always on the class path.
    if (!(failure instanceof FileAlreadyExistsException)
        && !failure.getClass().getSimpleName().equals("RemoteFileChangedException")) {
      throw failure;
    }
  }

  static Path draftOf(Path target) {
    return new Path(target.getParent(), new Path(null, null, Drafts.of(target.getName())));
  }

  private static boolean renameIfAbsent(FileSystem files, Path draft, Path target)
      throws IOException {
    if (rename(files, draft, target)) {
      return true;
    }
    // A retry of a rename that had succeeded also ends here, so the existing file may be our own.
    files.delete(draft, false);
    if (!files.exists(target)) {
      throw new IOException("the rename was refused");
    }
    return false;
  }

  /**
   * Retries the rename, because the client of a single name node does not retry a call whose reply
   * was lost.
   */
  private static boolean rename(FileSystem files, Path draft, Path target) throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        return files.rename(draft, target);
      } catch (IOException e) {
        if (tries == RENAME_TRIES) {
          discard(files, draft, e);
          throw e;
        }
      }
    }
  }

  private static void discard(FileSystem files, Path draft, Exception failure) {
    try {
      files.delete(draft, false);
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
  }
}
