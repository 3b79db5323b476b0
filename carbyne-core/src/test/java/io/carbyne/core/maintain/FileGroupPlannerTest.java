package io.carbyne.core.maintain;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.meta.Partition;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.testing.Seeds;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class FileGroupPlannerTest {
  private static final long TARGET = 1 << 20;
  private static final FileGroupPlanner PLANNER =
      new FileGroupPlanner(TARGET, 100, file -> !file.inOrder(), small -> true);

  private int numbers;

  private LiveFile file(int partition, long bytes, boolean inOrder, long min, long max) {
    return new LiveFile(
        "0",
        numbers++,
        new Partition(List.of(Optional.of(Value.of(partition)))),
        bytes,
        bytes,
        0,
        inOrder,
        new Statistics(bytes, 0, 0, Value.of(min), true, Value.of(max), true));
  }

  /**
   * Rewrites the planned groups as sorted runs of evenly spread keys, and returns the bytes copied.
   */
  private long compact(List<LiveFile> files) {
    long copied = 0;
    for (List<LiveFile> group : PLANNER.mergesAndOverlaps(files)) {
      assertThat(files).containsAll(group);
      assertThat(group).map(LiveFile::partition).containsOnly(group.get(0).partition());
      files.removeAll(group);
      long bytes = LiveFile.liveBytes(group);
      Statistics keys =
          group.stream().map(LiveFile::keys).reduce(Statistics.EMPTY, Statistics::merge);
      long min = number(keys.min());
      long width = number(keys.max()) - min;
      long count = (bytes + TARGET - 1) / TARGET;
      for (int i = 0; i < count; i++) {
        files.add(
            file(
                (int) number(group.get(0).partition().value(0)),
                bytes / count,
                true,
                min + width * i / count,
                min + width * (i + 1) / count));
      }
      copied += bytes;
    }
    return copied;
  }

  private static long number(@Nullable Value value) {
    return ((Value.Integral) requireNonNull(value)).value();
  }

  @Test
  void anyFilesSettleInAFewPasses() {
    Seeds.forAll(
        50,
        data -> {
          Random random = data.random();
          List<LiveFile> files = new ArrayList<>();
          for (int count = random.nextInt(300); count > 0; count--) {
            long min = random.nextBoolean() ? 0 : random.nextInt(1 << 30);
            files.add(
                file(
                    random.nextInt(3),
                    1L + random.nextInt(1 << Math.min(20, random.nextInt(1, 40))),
                    random.nextInt(10) > 0,
                    min,
                    min + random.nextInt(1 << 30)));
          }
          for (int pass = 0; pass < 8; pass++) {
            compact(files);
          }
          assertThat(PLANNER.mergesAndOverlaps(files)).isEmpty();
          assertThat(files).allMatch(LiveFile::inOrder);
        });
  }

  @Test
  void aRunAfterEveryLoadCopiesEachRowALogarithmicNumberOfTimes() {
    List<LiveFile> files = new ArrayList<>();
    long copied = 0;
    for (int load = 0; load < 4096; load++) {
      files.add(file(0, 200, true, load, load));
      copied += compact(files);
      assertThat(files).hasSizeLessThan(16);
    }
    assertThat(copied).isLessThan(12 * 4096 * 200);
  }

  @Test
  void largeFilesAreMergedOnlyWhereManyOverlap() {
    List<LiveFile> run =
        IntStream.range(0, 20).mapToObj(i -> file(0, TARGET, true, 10L * i, 10L * i + 10)).toList();
    List<LiveFile> oneKey =
        IntStream.range(0, 20).mapToObj(i -> file(1, TARGET, true, 5, 5)).toList();
    List<LiveFile> few =
        IntStream.range(0, 7).mapToObj(i -> file(2, TARGET, true, i, 100)).toList();
    List<LiveFile> many =
        IntStream.range(0, 8).mapToObj(i -> file(3, TARGET, true, i, 100)).toList();

    assertThat(
            PLANNER.mergesAndOverlaps(
                Stream.of(run, oneKey, few, many).flatMap(List::stream).toList()))
        .containsExactly(many);
  }
}
