package io.carbyne.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.ByteRange;
import io.carbyne.format.storage.InputFile;
import io.carbyne.format.storage.NotCreatedException;
import io.carbyne.format.storage.PendingFile;
import io.carbyne.format.storage.Storage;
import io.carbyne.format.storage.Upload;
import io.carbyne.hadoop.testing.Minio;
import io.carbyne.hadoop.testing.Traffic.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

@EnabledIfSystemProperty(named = "minio", matches = ".+", disabledReason = Minio.SKIPPED)
class S3StorageTest {
  private static Minio minio;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    minio = new Minio(System.getProperty("minio"), folder);
  }

  @AfterAll
  static void stop() throws IOException {
    minio.close();
  }

  private static Storage storage(String folder, Map<String, String> more) {
    Map<String, String> settings = new HashMap<>(minio.settings());
    settings.put("fs.s3a.multipart.size", "5M");
    settings.putAll(more);
    return new HadoopFinder().at(Minio.BUCKET + "/" + folder, settings);
  }

  @Test
  void theFirstToPublishKeepsTheNameWithOnePartOrMany() throws IOException {
    race(storage("small", Map.of()), 10);
    race(storage("large", Map.of()), 6 << 20);
  }

  @Test
  void aFileWhoseWritingFailsIsNotPublishedInPart() {
    Storage storage =
        storage("failing", Map.of("fs.s3a.attempts.maximum", "1", "fs.s3a.retry.limit", "0"));
    minio.proxy().loseReplies("^POST \\S*uploads", 100);
    assertThatThrownBy(() -> storage.createIfAbsent("file", new byte[6 << 20]))
        .hasMessageContaining("Could not create");
    minio.proxy().loseReplies("", 0);
    assertThat(storage.exists("file")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "prefetch", "analytics"})
  void aFileIsReadWholeByEachKindOfStream(String kind) {
    Storage storage = storage(kind, Map.of("fs.s3a.input.stream.type", kind));
    storage.createIfAbsent("folder/file", new byte[] {1, 2, 3});
    assertThat(storage.read("folder/file")).containsExactly(1, 2, 3);
    assertThatThrownBy(() -> storage.read("folder")).hasMessageContaining("There is no file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fs.s3a.input.stream.type", "fs.s3a.bucket.lake.input.stream.type"})
  void aNameThatReturnsIsReadAfresh(String setting) {
    Storage storage = storage(setting, Map.of(setting, "analytics"));
    for (byte[] content : List.of(new byte[] {1, 2}, new byte[] {3, 4}, new byte[] {5, 6, 7})) {
      storage.createIfAbsent("file", content);
      assertThat(storage.read("file")).isEqualTo(content);
      storage.delete("file");
    }
  }

  @Test
  void eachCallerUsesItsOwnKeysAndEndpoint() {
    Storage first = storage("callers", Map.of());
    first.createIfAbsent("file", new byte[] {1});

    Storage stranger = storage("callers", Map.of("fs.s3a.secret.key", "mistyped"));
    assertThatThrownBy(() -> stranger.read("file")).hasMessageContaining("AccessDenied");
    Storage direct = storage("callers", minio.directSettings());
    assertThat(minio.proxy().count(() -> direct.read("file")).requests()).isEmpty();
    assertThat(minio.proxy().count(() -> first.read("file")).requests()).isNotEmpty();
  }

  @Test
  void aClientIsSharedAcrossQueriesAndNotWithHadoopsCache() throws IOException {
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(Minio.BUCKET + "/shared");
    Configuration settings = new Configuration();
    minio.settings().forEach(settings::set);
    HadoopClient client = HadoopClient.of(path, settings);
    settings.set("mapreduce.task.id", "another");
    assertThat(HadoopClient.of(path, settings)).isSameAs(client);

    assertThat(path.getFileSystem(settings)).isNotSameAs(client.files());
    FileSystem.closeAll();
    assertThat(HadoopStorage.at(path, settings).exists("file")).isFalse();
  }

  @Test
  void anySettingThatIsGivenByHandTellsClientsApart() {
    assertThat(storage("roles", Map.of("provider.role", "reader")).settingsId())
        .isNotEqualTo(storage("roles", Map.of("provider.role", "writer")).settingsId());
  }

  @Test
  void s3aCommitsUnderAnyScheme() throws IOException {
    Map<String, String> settings = new HashMap<>(minio.settings());
    settings.put("fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem");
    race(new HadoopFinder().at("s3://lake/scheme", settings), 10);
  }

  /** Takes the condition off each put, so that MinIO acts as a store that ignores it does. */
  public static final class NoConditions implements ExecutionInterceptor {
    @Override
    public SdkRequest modifyRequest(Context.ModifyRequest context, ExecutionAttributes attributes) {
      return context.request() instanceof PutObjectRequest put
          ? put.toBuilder().ifNoneMatch(null).overrideConfiguration(none -> {}).build()
          : context.request();
    }
  }

  @Test
  void aStoreThatIgnoresAPutsConditionIsRefusedWhoeverMadeItsFiles() {
    storage("copied", Map.of()).createIfAbsent("log/1", new byte[] {1});
    Storage careless =
        storage(
            "copied", Map.of("fs.s3a.audit.execution.interceptors", NoConditions.class.getName()));

    assertThatThrownBy(() -> careless.createIfAbsent("log/1", new byte[] {2}))
        .hasMessageContaining("conditional writes")
        .hasCauseInstanceOf(NotCreatedException.class);
    assertThatThrownBy(() -> careless.beginIfAbsent("log/1"))
        .hasMessageContaining("conditional writes");
    assertThat(careless.read("log/1")).containsExactly(1);
    assertThat(careless.list("log")).containsExactly("1");
  }

  @Test
  void aStoreIsTriedOnceAndNotForReading() {
    Storage storage = storage("tried", Map.of("fs.s3a.user.agent.prefix", "a new client"));
    assertThat(minio.proxy().count(() -> storage.exists("1")).requests()).hasSize(1);
    storage.createIfAbsent("1", new byte[1]);
    assertThat(minio.proxy().count(() -> storage.createIfAbsent("2", new byte[1])).requests())
        .containsExactly("PUT /lake/tried/2");
  }

  @Test
  void eachOperationIsOneRequest() {
    Storage storage = storage("single", Map.of());
    storage.createIfAbsent("a/first", new byte[1]);
    assertThat(kinds(() -> storage.replace("a/b/hint", new byte[2]))).containsExactly(Kind.PUT);
    assertThat(kinds(() -> storage.replace("a/b/hint", new byte[3]))).containsExactly(Kind.PUT);
    assertThat(kinds(() -> assertThat(storage.read("a/b/hint")).hasSize(3)))
        .containsExactly(Kind.GET);
    assertThat(
            kinds(
                () ->
                    assertThatThrownBy(() -> storage.read("none")).hasMessageContaining("no file")))
        .containsExactly(Kind.GET);
    assertThat(kinds(() -> assertThat(storage.exists("a")).isFalse())).containsExactly(Kind.HEAD);
    assertThat(kinds(() -> assertThat(storage.list("none")).isEmpty())).containsExactly(Kind.LIST);
    assertThat(storage.listWithSizes("a"))
        .map(entry -> entry.name() + " " + entry.length() + " " + entry.etag().isEmpty())
        .containsExactlyInAnyOrder("first 1 false", "b 0 true");
    assertThat(kinds(() -> storage.deleteFiles(List.of("a/first", "a/b/hint", "none"))))
        .containsExactly(Kind.DELETE);
    assertThat(storage.list("")).isEmpty();
  }

  private static List<Kind> kinds(Runnable work) {
    return minio.proxy().count(work).requests().stream().map(Kind::of).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2"})
  void aFolderIsDeletedWithoutItsNeighbours(String listVersion) {
    Storage storage =
        storage(
            "tree" + listVersion,
            Map.of("fs.s3a.list.version", listVersion, "fs.s3a.bulk.delete.page.size", "2"));
    for (String path : List.of("a/1", "a/b/2", "a/b/ü +%20&", "a1", "ab/1")) {
      storage.createIfAbsent(path, new byte[1]);
    }
    assertThat(storage.list("a/b")).containsExactlyInAnyOrder("2", "ü +%20&");
    storage.child("a").deleteIfEmpty();
    assertThat(storage.exists("a/1")).isTrue();
    storage.delete("a");
    assertThat(storage.list("")).containsExactlyInAnyOrder("a1", "ab");
    storage.delete("a1");
    assertThat(storage.list("")).containsExactly("ab");
  }

  @Test
  void aReadIsRetriedAndAShortFileIsAnError() {
    Storage storage = storage("ranges", Map.of());
    storage.createIfAbsent("file", new byte[] {0, 1, 2, 3});
    minio.proxy().loseReplies("^GET", 2);
    try (InputFile file = storage.open("file", 4)) {
      assertThat(file.read(List.of(new ByteRange(3, 1), new ByteRange(0, 2))))
          .containsExactly(new byte[] {3}, new byte[] {0, 1});
    }
    try (InputFile file = storage.open("file", 5)) {
      assertThatThrownBy(() -> file.read(0, new byte[5], 0, 5)).hasMessageContaining("ends before");
    }
  }

  @Test
  void anUploadIsListedInItsFolderAndAbortedAlone() throws IOException {
    Storage storage = storage("uploads", Map.of());
    Storage neighbour = storage("uploads2", Map.of());
    List<PendingFile> uploads =
        List.of(
            storage.beginIfAbsent("d/dead"),
            storage.beginIfAbsent("live"),
            neighbour.beginIfAbsent("d/dead"));
    for (PendingFile upload : uploads) {
      upload.write(new byte[6 << 20]);
    }
    assertThat(storage.uploads()).map(Upload::path).containsExactlyInAnyOrder("d/dead", "live");
    Upload dead = storage.child("d").uploads().get(0);
    storage.child("d").abort(dead);
    storage.child("d").abort(dead);
    assertThat(storage.uploads()).map(Upload::path).containsExactly("live");
    assertThat(uploads.get(1).publish()).isTrue();
    assertThat(uploads.get(2).publish()).isTrue();
    uploads.get(0).discard();
  }

  @Test
  void aCachedFileIsFetchedOnceForEachUserAndEachSetOfKeys(@TempDir Path cache) {
    Map<String, String> cached = Map.of("fs.carbyne.cache.dir", cache.toString());
    Storage storage = storage("cached", cached);
    storage.createIfAbsent("file", new byte[] {1, 2, 3});
    assertThat(kinds(() -> readByLength(storage))).containsExactly(Kind.GET);
    assertThat(kinds(() -> readByLength(storage("cached", cached)))).isEmpty();
    assertThat(kinds(() -> storage.read("file"))).as("as the log reads").containsExactly(Kind.GET);

    PrivilegedAction<List<Kind>> asAnother = () -> kinds(() -> readByLength(storage));
    assertThat(UserGroupInformation.createRemoteUser("bob").doAs(asAnother))
        .containsExactly(Kind.GET);
    Storage stranger =
        storage(
            "cached",
            Map.of("fs.carbyne.cache.dir", cache.toString(), "fs.s3a.secret.key", "mistyped"));
    assertThatThrownBy(() -> readByLength(stranger)).hasMessageContaining("AccessDenied");
  }

  private static void readByLength(Storage storage) {
    try (InputFile file = storage.open("file", 3)) {
      assertThat(file.read(List.of(new ByteRange(1, 2)))).containsExactly(new byte[] {2, 3});
    }
  }

  @Test
  void aBadSettingOfTheCacheIsRefused(@TempDir Path cache) {
    Map.of(
            Map.of("fs.carbyne.cache.folder", "/tmp"), "There is no setting",
            Map.of("fs.carbyne.cache.size", "1g"), "needs fs.carbyne.cache.dir",
            Map.of("fs.carbyne.cache.dir", "relative"), "absolute",
            Map.of("fs.carbyne.cache.dir", cache.toString(), "fs.carbyne.cache.size", "big"),
                "such as 500m")
        .forEach(
            (settings, words) ->
                assertThatThrownBy(() -> storage("bad", settings)).hasMessageContaining(words));
  }

  @Test
  void parallelCallsOverlapAndAreTheCallersOwn() {
    Storage storage = storage("calls", Map.of());
    Phaser both = new Phaser(2);
    Supplier<String> meeting =
        () ->
            assertDoesNotThrow(
                () -> {
                  both.awaitAdvanceInterruptibly(both.arrive(), 1, TimeUnit.MINUTES);
                  return UserGroupInformation.getCurrentUser().getUserName();
                });
    PrivilegedAction<List<String>> calls = () -> storage.inParallel(List.of(meeting, meeting));
    assertThat(UserGroupInformation.createRemoteUser("ann").doAs(calls))
        .containsExactly("ann", "ann");
    assertThatThrownBy(
            () -> storage.inParallel(List.of(() -> storage.exists("a"), () -> storage.read("b"))))
        .isInstanceOf(CarbyneException.class)
        .hasMessageContaining("There is no file");
  }

  private static void race(Storage storage, int length) throws IOException {
    PendingFile first = written(storage, length);
    PendingFile late = written(storage, length + 1);
    PendingFile abandoned = written(storage, length + 2);
    assertThat(storage.exists("file")).isFalse();

    assertThat(first.publish()).isTrue();
    assertThat(late.publish()).isFalse();
    for (PendingFile file : Arrays.asList(first, late, abandoned)) {
      file.discard();
    }

    assertThat(storage.list("")).containsExactly("file");
    assertThat(storage.read("file").length).isEqualTo(length);
  }

  private static PendingFile written(Storage storage, int length) throws IOException {
    PendingFile file = storage.beginIfAbsent("file");
    file.write(new byte[length]);
    file.close();
    return file;
  }
}
