package io.carbyne.hadoop;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.DirectoryEntry;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.NotCreatedException;
import io.carbyne.format.storage.PendingFile;
import io.carbyne.format.storage.ReadAhead;
import io.carbyne.format.storage.ReadMemory;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.storage.Upload;
import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Reference;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * A directory on one of Hadoop's file systems. All of them can be read, but only HDFS and S3 can be
 * written. The client is looked up on every call, so that it belongs to the calling user.
 */
public final class HadoopStorage implements Storage {
  private static final long serialVersionUID = 1;

  private final String location;
  private final HadoopSettings settings;
  private final ReadMemory memory = new ReadMemory();

  public static HadoopStorage at(Path directory, Configuration configuration) {
    HadoopSettings settings = new HadoopSettings(configuration);
    try {
      HadoopClient client =
          HadoopClient.of(HadoopClient.fileSystemOf(directory, configuration), settings);
      return new HadoopStorage(client.files().makeQualified(directory), settings);
    } catch (IOException e) {
      throw failure("reach", directory, e);
    }
  }

  private HadoopStorage(Path directory, HadoopSettings settings) {
    this.location = directory.toString();
    this.settings = settings;
  }

  /** Whether a path's file system can create a file atomically, as a commit requires. */
  public static boolean commitsOn(Path path, Configuration configuration) {
    try {
      return AtomicCreate.of(HadoopClient.of(path, configuration), path).isPresent();
    } catch (UnsupportedFileSystemException e) {
      return false;
    } catch (IOException e) {
      throw failure("reach", path, e);
    } catch (RuntimeException e) {
      // This is how Hadoop says that a scheme's connector is not installed.
      if (e.getCause() instanceof ClassNotFoundException) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public Storage child(String name) {
    return new HadoopStorage(resolve(name), settings);
  }

  @Override
  public InputFile open(String path) {
    return callOnFile(
        "open",
        path,
        (client, file) ->
            new ReadAhead(new HadoopInputFile(client, file, client.requests.length(file)), memory));
  }

  @Override
  public InputFile open(String path, long length) {
    return callOnFile("open", path, (client, file) -> client.openCached(file, length, memory));
  }

  @Override
  public byte[] read(String path) {
    return callOnFile("read", path, (client, file) -> client.requests.read(file));
  }

  @Override
  public boolean exists(String path) {
    return call("look for", path, (client, file) -> client.requests.exists(file));
  }

  @Override
  public OutputStream create(String path) {
    return call("create", path, HadoopStorage::createNew);
  }

  private static OutputStream createNew(HadoopClient client, Path file) throws IOException {
    OutputStream stream = atomicCreate(client, file).createPlain(client, file);
    return new BufferedOutputStream(stream) {
      @Override
      public void close() throws IOException {
        try {
          super.close();
        } finally {
          Reference.reachabilityFence(client);
        }
      }
    };
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    return call(
        "create", path, (client, file) -> atomicCreate(client, file).create(client, file, content));
  }

  @Override
  public PendingFile beginIfAbsent(String path) {
    return call("create", path, (client, file) -> atomicCreate(client, file).begin(client, file));
  }

  @Override
  public void replace(String path, byte[] content) {
    run(
        "replace",
        path,
        (client, file) -> atomicCreate(client, file).replace(client, file, content));
  }

  @Override
  public List<String> list(String directory) {
    return listWithSizes(directory).stream().map(DirectoryEntry::name).toList();
  }

  @Override
  public List<DirectoryEntry> listWithSizes(String directory) {
    return call("list", directory, (client, folder) -> client.requests.list(folder));
  }

  @Override
  public boolean hasSlowRequests() {
    return call("reach", "", HadoopClient::isObjectStore);
  }

  @Override
  public <T> Supplier<T> asCaller(Supplier<T> work) {
    try {
      UserGroupInformation user = UserGroupInformation.getCurrentUser();
      return () -> user.doAs((PrivilegedAction<T>) work::get);
    } catch (IOException e) {
      throw failure("reach", new Path(location), e);
    }
  }

  @Override
  public String settingsId() {
    return settings.id();
  }

  @Override
  public void refresh(String directory) {
    LocalStorage.pathOf(location).ifPresent(local -> LocalStorage.at(local).refresh(directory));
  }

  @Override
  public void delete(String path) {
    run("delete", path, (client, file) -> client.requests.delete(file));
  }

  @Override
  public void deleteFiles(List<String> paths) {
    List<Path> files = paths.stream().map(this::resolve).toList();
    run("delete files in", "", (client, folder) -> client.requests.deleteFiles(files));
  }

  @Override
  public void deleteIfEmpty() {
    run("delete", "", (client, folder) -> client.requests.deleteIfEmpty(folder));
  }

  @Override
  public List<Upload> uploads() {
    return call("list the uploads in", "", (client, folder) -> client.requests.uploads(folder));
  }

  @Override
  public void abort(Upload upload) {
    run(
        "abort the upload of",
        upload.path(),
        (client, file) -> client.requests.abortUpload(file, upload.id()));
  }

  @Override
  public void moveTo(Storage target) {
    requireAtomicMoves();
    Path to = new Path(target.location());
    call(
        "move",
        "",
        (client, folder) -> {
          FileSystem files = client.files();
          // If the target folder exists, HDFS would move this folder into it.
          if (!files.mkdirs(to.getParent()) || files.exists(to) || !files.rename(folder, to)) {
            throw new IOException("the rename to " + to + " was refused");
          }
          return true;
        });
  }

  public void requireAtomicMoves() {
    if (call("move", "", HadoopStorage::atomicCreate) != AtomicCreate.BY_RENAME) {
      throw new CarbyneException(
          ErrorCode.UNSUPPORTED,
          "%s cannot be renamed, since its storage would have to copy it. Only an external table can be renamed there."
              .formatted(location));
    }
  }

  private static AtomicCreate atomicCreate(HadoopClient client, Path path) throws IOException {
    return AtomicCreate.of(client, path)
        .orElseThrow(
            () ->
                NotCreatedException.failure(
                    path.toString(),
                    new IOException(
                        client.files().getClass().getSimpleName()
                            + " is not known to create a file atomically"),
                    "Keep tables in a local folder, on HDFS, or on S3 through S3A."));
  }

  private Path resolve(String path) {
    Storage.requireInside(path, location);
    // The three-argument constructor keeps a colon in a name from being parsed as a scheme.
    return path.isEmpty() ? new Path(location) : new Path(location, new Path(null, null, path));
  }

  private interface Request<T> {
    T send(HadoopClient client, Path path) throws IOException;
  }

  private interface Command {
    void send(HadoopClient client, Path path) throws IOException;
  }

  private <T> T call(String action, String path, Request<T> request) {
    Path resolved = resolve(path);
    try {
      return send(request, resolved);
    } catch (IOException e) {
      throw failure(action, resolved, e);
    }
  }

  /** Like {@link #call}, but a missing file is {@code NOT_FOUND}. */
  private <T> T callOnFile(String action, String path, Request<T> request) {
    Path resolved = resolve(path);
    try {
      return send(request, resolved);
    } catch (IOException e) {
      throw readFailure(action, resolved, e);
    }
  }

  private void run(String action, String path, Command command) {
    call(
        action,
        path,
        (client, resolved) -> {
          command.send(client, resolved);
          return true;
        });
  }

  private <T> T send(Request<T> request, Path path) throws IOException {
    HadoopClient client = HadoopClient.of(path.toUri(), settings);
    try {
      return request.send(client, path);
    } finally {
      Reference.reachabilityFence(client);
    }
  }

  static CarbyneException readFailure(String action, Path path, IOException cause) {
    return cause instanceof FileNotFoundException
        ? new CarbyneException(ErrorCode.NOT_FOUND, "There is no file " + path, cause)
        : failure(action, path, cause);
  }

  static CarbyneException failure(String action, Path path, IOException cause) {
    // A remote error carries the server's stack trace after its first line.
    String reason = cause.toString().lines().findFirst().orElse("");
    return new CarbyneException(
        ErrorCode.STORAGE_FAILURE, "Could not %s %s: %s".formatted(action, path, reason), cause);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HadoopStorage that && location.equals(that.location);
  }

  @Override
  public int hashCode() {
    return location.hashCode();
  }

  @Override
  public String toString() {
    return location;
  }
}
