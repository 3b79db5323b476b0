package io.carbyne.hadoop;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import io.carbyne.format.storage.DiskCache;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.ReadAhead;
import io.carbyne.format.storage.ReadMemory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A file system that acts for one user with one set of settings. Hadoop's own cache looks only at
 * the bucket and the user, so it would give every caller the first one's keys and endpoint.
 *
 * <p>The file system is closed once nothing refers to its client. Whoever keeps a stream open must
 * keep the client too, and pass it to {@link java.lang.ref.Reference#reachabilityFence} at the end.
 */
public final class HadoopClient {
  private static final int MAX_CLIENTS = 256;
  private static final Duration MAX_IDLE_TIME = Duration.ofMinutes(10);
  private static final Cleaner CLOSER = Cleaner.create();

  /** A client takes far longer to start than a task to run, so a process's tasks share them. */
  private static final Cache<Key, HadoopClient> CLIENTS =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .scheduler(Scheduler.systemScheduler())
          .maximumSize(MAX_CLIENTS)
          .expireAfterAccess(MAX_IDLE_TIME)
          .build();

  private record Key(String scheme, String authority, UserGroupInformation user, String settings) {}

  private final FileSystem files;
  final ConditionalPutCheck conditionalPuts = new ConditionalPutCheck();
  final SubclusterCheck subclusters = new SubclusterCheck();

  final Requests requests;

  private final Optional<DiskCache> cache;

  /** The user and the settings, which keep what this client caches from other clients. */
  private final String identity;

  private HadoopClient(FileSystem files, Optional<DiskCache> cache, Key key) throws IOException {
    this.files = files;
    this.cache = cache;
    this.identity = key.settings + key.user.getUserName();
    this.requests = requestsOf(files);
  }

  private static Requests requestsOf(FileSystem files) throws IOException {
    Requests general = new FileSystemRequests(files);
    // S3A has had this capability since 3.4.2, which is the version that S3Requests is built with.
    if (!files.getClass().getName().equals("org.apache.hadoop.fs.s3a.S3AFileSystem")
        || !files.hasPathCapability(new Path("/"), "fs.option.create.in.close")) {
      return general;
    }
    try {
      return S3Requests.of(files).orElse(general);
    } catch (LinkageError e) {
      // An engine may keep S3A and its libraries in a class loader that ours cannot see.
      return general;
    }
  }

  /** The calling user's client for a path, which is on the default file system if it names none. */
  public static HadoopClient of(Path path, Configuration configuration) throws IOException {
    return of(fileSystemOf(path, configuration), new HadoopSettings(configuration));
  }

  static URI fileSystemOf(Path path, Configuration configuration) {
    URI given = path.toUri();
    if (given.getScheme() != null && given.getAuthority() != null) {
      return given;
    }
    URI usual = FileSystem.getDefaultUri(configuration);
    return given.getScheme() == null || given.getScheme().equals(usual.getScheme()) ? usual : given;
  }

  static HadoopClient of(URI uri, HadoopSettings settings) throws IOException {
    Key key =
        new Key(
            uri.getScheme(),
            Objects.toString(uri.getAuthority(), ""),
            UserGroupInformation.getCurrentUser(),
            settings.id());
    try {
      return CLIENTS.get(key, absent -> start(uri, settings.toConfiguration(), key));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static HadoopClient start(URI uri, Configuration configuration, Key key) {
    // Hadoop's cache is bypassed, or an engine's call of FileSystem.closeAll would close this
    // client.
    configuration.setBoolean("fs.%s.impl.disable.cache".formatted(uri.getScheme()), true);
    FreshReads.require(configuration);
    Optional<DiskCache> cache = CacheSettings.cacheOf(configuration);
    try {
      FileSystem files = FileSystem.get(uri, configuration);
      HadoopClient client = new HadoopClient(files, cache, key);
      CLOSER.register(client, () -> IOUtils.closeStream(files));
      return client;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the file system, which is shared, so the caller must not close it. */
  public FileSystem files() {
    return files;
  }

  /**
   * Whether the file system is an object store such as S3, where a file appears atomically when it
   * is closed. The scheme's name plays no part.
   */
  boolean isObjectStore(Path path) throws IOException {
    return files.hasPathCapability(path, CommonPathCapabilities.ABORTABLE_STREAM);
  }

  /** Opens a file that never changes, through the cache on local disk if there is one. */
  InputFile openCached(Path path, long length, ReadMemory memory) throws IOException {
    HadoopInputFile file = new HadoopInputFile(this, path, length);
    return cache.isPresent()
        ? cache.get().open(file, identity, memory)
        : new ReadAhead(file, memory);
  }
}
