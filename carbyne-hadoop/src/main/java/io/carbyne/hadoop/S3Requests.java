package io.carbyne.hadoop;

import io.carbyne.format.storage.DirectoryEntry;
import io.carbyne.format.storage.Upload;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.AWSUnsupportedFeatureException;
import org.apache.hadoop.fs.s3a.Invoker;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.S3ARetryPolicy;
import org.apache.hadoop.fs.s3a.api.RequestFactory;
import org.apache.hadoop.fs.store.audit.AuditSpan;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsRequest;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Makes each operation one request of S3. S3A imitates folders, and so surrounds a request with
 * checks and markers that a table has no use for. This class borrows S3A's client, its request
 * factory and its retry policy, so that credentials, server-side encryption, auditing and retries
 * stay as the user set them. It is loaded only when the file system is S3A.
 */
final class S3Requests implements Requests {
  private static final System.Logger LOG = System.getLogger(S3Requests.class.getName());
  private static final int KEYS_PER_PAGE = 1000;

  private final S3AFileSystem files;
  private final S3Client s3;
  private final RequestFactory factory;
  private final Invoker retries;

  private S3Requests(S3AFileSystem files) {
    this.files = files;
    this.s3 = files.getS3AInternals().getAmazonS3Client("requests without folder checks");
    this.factory = files.getRequestFactory();
    this.retries = new Invoker(new S3ARetryPolicy(files.getConf()), Invoker.LOG_EVENT);
  }

  /**
   * Returns nothing where S3A must do the work itself: client-side encryption changes lengths and
   * ranges, and some stores have only the first version of the listing.
   */
  static Optional<Requests> of(FileSystem files) {
    return files instanceof S3AFileSystem s3a
            && !s3a.isCSEEnabled()
            && s3a.getConf().getInt("fs.s3a.list.version", 2) != 1
        ? Optional.of(new S3Requests(s3a))
        : Optional.empty();
  }

  @Override
  public boolean exists(Path path) throws IOException {
    try {
      return !path.isRoot() && length(path) >= 0;
    } catch (FileNotFoundException e) {
      return false;
    }
  }

  @Override
  public long length(Path file) throws IOException {
    String key = files.pathToKey(file);
    return send("head", key, () -> s3.headObject(factory.newHeadObjectRequestBuilder(key).build()))
        .contentLength();
  }

  @Override
  public byte[] read(Path file) throws IOException {
    String key = files.pathToKey(file);
    return send(
        "get",
        key,
        () -> {
          try (ResponseInputStream<GetObjectResponse> body =
              s3.getObject(factory.newGetObjectRequestBuilder(key).build())) {
            return body.readAllBytes();
          }
        });
  }

  @Override
  public RangeReader open(Path file, long length) {
    String key = files.pathToKey(file);
    return (position, into, offset, count) -> {
      if (count > 0 && !send("get", key, () -> readRange(key, position, into, offset, count))) {
        throw new EOFException("it ends before byte " + (position + count));
      }
    };
  }

  /** Returns false if the file is too short, which no retry would change. */
  private boolean readRange(String key, long position, byte[] into, int offset, int count)
      throws IOException {
    String range = "bytes=" + position + "-" + (position + count - 1);
    try (ResponseInputStream<GetObjectResponse> body =
        s3.getObject(factory.newGetObjectRequestBuilder(key).range(range).build())) {
      Long sent = body.response().contentLength();
      if (sent != null && sent != count) {
        body.abort();
        return false;
      }
      if (body.readNBytes(into, offset, count) < count) {
        throw new EOFException("the reply was cut short");
      }
      return true;
    }
  }

  @Override
  public List<DirectoryEntry> list(Path folder) throws IOException {
    String prefix = prefixOf(folder);
    Map<String, DirectoryEntry> entries = new LinkedHashMap<>();
    String token = null;
    do {
      ListObjectsV2Response page = listPage(prefix, "/", token, KEYS_PER_PAGE);
      for (S3Object file : page.contents()) {
        String name = file.key().substring(prefix.length());
        entries.put(name, new DirectoryEntry(name, file.size(), Objects.toString(file.eTag(), "")));
      }
      page.commonPrefixes().stream()
          .map(child -> child.prefix().substring(prefix.length(), child.prefix().length() - 1))
          .forEach(name -> entries.putIfAbsent(name, new DirectoryEntry(name, 0)));
      token = nextToken(page);
    } while (token != null);
    // Other programs mark a folder with an empty object, whose name ends in one of two ways.
    return entries.values().stream()
        .filter(entry -> !entry.name().isEmpty() && !entry.name().endsWith("_$folder$"))
        .toList();
  }

  private ListObjectsV2Response listPage(
      String prefix, @Nullable String delimiter, @Nullable String token, int maxKeys)
      throws IOException {
    return send(
        "list",
        prefix,
        () ->
            s3.listObjectsV2(
                factory
                    .newListObjectsV2RequestBuilder(prefix, delimiter, maxKeys)
                    .continuationToken(token)
                    .build()));
  }

  private static @Nullable String nextToken(ListObjectsV2Response page) {
    return Boolean.TRUE.equals(page.isTruncated()) ? page.nextContinuationToken() : null;
  }

  @Override
  public void delete(Path path) throws IOException {
    if (path.isRoot()) {
      throw new IOException("it is a whole bucket");
    }
    boolean isFolder = false;
    String token = null;
    do {
      ListObjectsV2Response page = listPage(prefixOf(path), null, token, KEYS_PER_PAGE);
      isFolder |= !page.contents().isEmpty();
      deleteKeys(page.contents().stream().map(S3Object::key).toList());
      token = nextToken(page);
    } while (token != null);
    if (!isFolder) {
      deleteFiles(List.of(path));
    }
  }

  @Override
  public void deleteFiles(List<Path> paths) throws IOException {
    deleteKeys(paths.stream().map(files::pathToKey).toList());
  }

  private void deleteKeys(List<String> keys) throws IOException {
    int pageSize =
        files.getConf().getBoolean("fs.s3a.multiobjectdelete.enable", true)
            ? files.getConf().getInt("fs.s3a.bulk.delete.page.size", 250)
            : 1;
    for (int from = 0; from < keys.size(); from += pageSize) {
      List<String> page = keys.subList(from, Math.min(keys.size(), from + pageSize));
      if (page.size() == 1) {
        deleteKey(page.get(0));
      } else {
        deletePage(page);
      }
    }
  }

  private void deleteKey(String key) throws IOException {
    try {
      send(
          "delete", key, () -> s3.deleteObject(factory.newDeleteObjectRequestBuilder(key).build()));
    } catch (FileNotFoundException ignored) {
      // Some stores report a key that is already gone.
    }
  }

  private void deletePage(List<String> keys) throws IOException {
    List<ObjectIdentifier> objects =
        keys.stream().map(key -> ObjectIdentifier.builder().key(key).build()).toList();
    DeleteObjectsResponse reply =
        send(
            "delete",
            keys.get(0),
            () -> s3.deleteObjects(factory.newBulkDeleteRequestBuilder(objects).build()));
    // A key that failed is tried alone, which retries what may pass and reports what cannot.
    for (S3Error error : reply.errors()) {
      deleteKey(error.key());
    }
  }

  /** Only a marker that another program made can keep an empty folder in being. */
  @Override
  public void deleteIfEmpty(Path folder) throws IOException {
    String prefix = prefixOf(folder);
    List<S3Object> first = listPage(prefix, null, null, 2).contents();
    if (first.size() == 1 && first.get(0).key().equals(prefix)) {
      deleteKey(prefix);
    }
  }

  @Override
  public List<Upload> uploads(Path folder) throws IOException {
    String prefix = prefixOf(folder);
    try {
      return listUploads(prefix).stream()
          .filter(upload -> upload.key().startsWith(prefix))
          .map(
              upload ->
                  new Upload(
                      upload.key().substring(prefix.length()),
                      upload.uploadId(),
                      upload.initiated()))
          .toList();
    } catch (AccessDeniedException | AWSUnsupportedFeatureException e) {
      warnOfUploads(folder, e);
      return List.of();
    }
  }

  /** Many policies give no rights over uploads, and the rest of a clean-up must still work. */
  private static void warnOfUploads(Path path, IOException refusal) {
    LOG.log(
        System.Logger.Level.WARNING,
        "Dead uploads at {0} cannot be aborted. Grant s3:ListBucketMultipartUploads and s3:AbortMultipartUpload, or give the bucket a lifecycle rule. {1}",
        path,
        refusal.getMessage());
  }

  private List<MultipartUpload> listUploads(String prefix) throws IOException {
    List<MultipartUpload> uploads = new ArrayList<>();
    ListMultipartUploadsRequest.Builder request =
        factory.newListMultipartUploadsRequestBuilder(prefix.isEmpty() ? null : prefix);
    while (true) {
      ListMultipartUploadsResponse page =
          send("list uploads", prefix, () -> s3.listMultipartUploads(request.build()));
      // MinIO takes a prefix for one whole key, so it must be asked for all of the bucket's
      // uploads.
      if (!prefix.isEmpty()
          && page.sdkHttpResponse().firstMatchingHeader("Server").orElse("").startsWith("MinIO")) {
        return listUploads("");
      }
      uploads.addAll(page.uploads());
      if (!Boolean.TRUE.equals(page.isTruncated())) {
        return uploads;
      }
      request.keyMarker(page.nextKeyMarker()).uploadIdMarker(page.nextUploadIdMarker());
    }
  }

  @Override
  public void abortUpload(Path file, String id) throws IOException {
    String key = files.pathToKey(file);
    try {
      send(
          "abort upload",
          key,
          () ->
              s3.abortMultipartUpload(
                  factory.newAbortMultipartUploadRequestBuilder(key, id).build()));
    } catch (FileNotFoundException ignored) {
      // Its writer, or another clean-up, has ended it.
    } catch (AccessDeniedException e) {
      warnOfUploads(file, e);
    }
  }

  private String prefixOf(Path folder) {
    return folder.isRoot() ? "" : files.pathToKey(folder) + "/";
  }

  /** Sends a request that is safe to repeat, in the span that S3A's auditor demands. */
  private <T> T send(String action, String key, CallableRaisingIOE<T> request) throws IOException {
    AuditSpan span = files.createSpan(action, key, null);
    try {
      return retries.retry(action, key, /* idempotent= */ true, request);
    } finally {
      span.close();
    }
  }
}
