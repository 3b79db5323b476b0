package io.carbyne.format.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.format.testing.CountedSource;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
  private static final long SIZE = 16 << 20;

  @TempDir Path directory;
  private final Random random = new Random(1);
  private final byte[] content = new byte[(5 << 20) + 123];
  private final ByteRange whole = new ByteRange(0, content.length);
  private final CountedSource source = new CountedSource(content);
  private DiskCache cache;

  @BeforeEach
  void start() {
    random.nextBytes(content);
    cache = new DiskCache(directory, SIZE);
  }

  @Test
  void whatWasReadInAnyWayIsNotFetchedAgainEvenByAnotherProcess() {
    List<ByteRange> ranges = Stream.generate(this::anyRange).limit(90).toList();
    try (InputFile file = open("ann")) {
      file.prefetch(ranges.subList(0, 30));
      ranges.subList(0, 60).forEach(range -> read(file, range));
      Iterator<byte[]> parts = file.read(ranges.subList(60, 90)).iterator();
      ranges.subList(60, 90).forEach(range -> check(parts.next(), range));
    }
    source.requests.clear();
    cache = new DiskCache(directory, SIZE);
    try (InputFile file = open("ann")) {
      file.prefetch(ranges);
      ranges.forEach(range -> read(file, range));
    }
    assertThat(source.requests).isEmpty();
    assertThat(fetches("bob")).isTrue();
  }

  @Test
  void aDamagedTornOrDeletedCopyIsFetchedAgain() throws IOException {
    for (int round = 0; round < 20; round++) {
      fetches("ann");
      assertThat(fetches("ann")).isFalse();
      Path victim = files().get(random.nextInt(files().size()));
      try (RandomAccessFile file = new RandomAccessFile(victim.toFile(), "rw")) {
        long at = round % 4 == 0 ? 0 : file.length() - 1 - random.nextInt(100);
        file.seek(at);
        int value = file.read();
        file.seek(at);
        file.write(value ^ 1);
        file.setLength(round % 4 == 1 ? at : file.length());
      }
      if (round % 4 == 2) {
        Files.delete(victim);
      }
      assertThat(fetches("ann")).isTrue();
    }
  }

  @Test
  void anEvictedFileIsFetchedAgain() {
    fetches("ann");
    try (InputFile file = open("ann")) {
      file.evict();
    }
    assertThat(fetches("ann")).isTrue();
  }

  @Test
  void theFolderStaysWithinItsSizeAndKeepsWhatIsInUse() throws IOException {
    fetches("often");
    for (int reader = 0; reader < 6; reader++) {
      fetches("once " + reader);
      assertThat(fetches("often")).isFalse();
      assertThat(files().stream().mapToLong(file -> file.toFile().length()).sum())
          .isLessThanOrEqualTo(SIZE);
    }
    assertThat(fetches("once 0")).isTrue();
  }

  @Test
  void cachesThatEvictEachOthersFilesReadRightly() {
    IntStream.range(0, 8)
        .parallel()
        .forEach(
            process -> {
              DiskCache own = new DiskCache(directory, SIZE);
              for (int reader = 0; reader < 5; reader++) {
                try (InputFile file = own.open(source, "user " + reader, new ReadMemory())) {
                  read(file, whole);
                }
              }
            });
  }

  @Test
  void onlyTheOwnerCanReadIt() throws IOException {
    fetches("ann");
    Path folder = files().get(0).getParent();
    assertThat(Files.getPosixFilePermissions(folder))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    for (Path file : files()) {
      assertThat(Files.getPosixFilePermissions(file))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    assertThatThrownBy(() -> new DiskCache(directory, SIZE)).hasMessageContaining("not 700");
  }

  @Test
  void aFolderThatCannotBeWrittenFailsNoRead() throws IOException {
    fetches("ann");
    Path folder = files().get(0).getParent();
    LocalStorage.at(folder).delete("");
    Files.createFile(folder);
    assertThat(fetches("ann")).isTrue();
  }

  private InputFile open(String reader) {
    return cache.open(source, reader, new ReadMemory());
  }

  /** Reads the whole file, and returns whether that took a request. */
  private boolean fetches(String reader) {
    source.requests.clear();
    try (InputFile file = open(reader)) {
      read(file, whole);
    }
    return !source.requests.isEmpty();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  private ByteRange anyRange() {
    int length = random.nextInt(1 << random.nextInt(18));
    int last = content.length - length;
    return new ByteRange(random.nextInt(10) == 0 ? last : random.nextInt(last), length);
  }

  private void read(InputFile file, ByteRange range) {
    byte[] into = new byte[range.length() + 1];
    file.read(range.position(), into, 1, range.length());
    check(Arrays.copyOfRange(into, 1, into.length), range);
  }

  private void check(byte[] found, ByteRange range) {
    assertThat(
            Arrays.mismatch(
                found, Arrays.copyOfRange(content, (int) range.position(), (int) range.end())))
        .isEqualTo(-1);
  }
}
