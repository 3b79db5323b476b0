package io.carbyne.core.bitmap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.testing.RandomData;
import io.carbyne.format.testing.Seeds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IdSetTest {
  private static final List<Long> EDGES =
      List.of(Long.MIN_VALUE, -1L, 0L, 1L << 31, 1L << 32, Long.MAX_VALUE);

  /** What CRoaring writes for the edges and the ids from 100 to 199. */
  private static final String FROM_CROARING =
      "0500000000000000000000003b300100010000640000800000020000000000640063000000010000003a3000000100000000000000100000000000ffffff7f3a30000001000000ffff000010000000ffff000000803a3000000100000000000000100000000000ffffffff3a30000001000000ffff000010000000ffff";

  private static IdSet of(Collection<Long> ids) {
    IdSet set = new IdSet();
    ids.forEach(set::add);
    return set;
  }

  private static IdSet range(long from, long to) {
    return stored(of(LongStream.range(from, to).boxed().toList()));
  }

  private static IdSet stored(IdSet ids) {
    return IdSetCodec.decode(IdSetCodec.encode(ids));
  }

  private static List<Long> list(IdSet ids) {
    List<Long> all = new ArrayList<>();
    ids.iterator().forEachRemaining((Long id) -> all.add(id));
    return all;
  }

  @Test
  void idsAtTheEdgesAreDistinctAndInSignedOrder() {
    assertThat(list(stored(of(new HashSet<>(EDGES))))).isEqualTo(EDGES);
  }

  @Test
  void idsWithTheSameLowHalfShareNothing() {
    IdSet ids = of(List.of(5L));
    ids.and(of(List.of((1L << 32) + 5)));
    assertThat(IdSetCodec.encode(ids)).isEqualTo(IdSetCodec.encode(new IdSet()));
  }

  @Test
  void overlappingRunsMeetInEitherOrder() {
    IdSet low = range(0, 300_000);
    IdSet high = range(250_000, 400_000);
    low.and(range(250_000, 400_000));
    high.and(range(0, 300_000));
    assertThat(List.of(low.size(), high.size())).containsOnly(50_000L);
  }

  @Test
  void aFewIdsJoinASetOfManyContainers() {
    List<Long> spread = LongStream.range(0, 500).map(i -> i << 17).boxed().toList();
    check(
        new TreeSet<>(spread),
        new TreeSet<>(List.of(0L, 70_000L, (1L << 32) - 1)),
        IdSet::or,
        (inLeft, inRight) -> true);
  }

  @Test
  void operationsGiveWhatTreeSetsGiveAndLeaveTheirArgumentAlone() {
    Seeds.forAll(
        20,
        data -> {
          Set<Long> left = randomIds(data);
          Set<Long> right = randomIds(data);
          check(left, right, IdSet::and, (inLeft, inRight) -> inLeft && inRight);
          check(left, right, IdSet::or, (inLeft, inRight) -> true);
          check(left, right, IdSet::andNot, (inLeft, inRight) -> !inRight);
          check(left, right, IdSet::xor, (inLeft, inRight) -> inLeft ^ inRight);
        });
  }

  private static void check(
      Set<Long> left,
      Set<Long> right,
      BiConsumer<IdSet, IdSet> operation,
      BiPredicate<Boolean, Boolean> keeps) {
    NavigableSet<Long> expected = new TreeSet<>(left);
    expected.addAll(right);
    expected.removeIf(id -> !keeps.test(left.contains(id), right.contains(id)));
    IdSet result = stored(of(left));
    IdSet argument = stored(of(right));
    operation.accept(result, argument);
    assertThat(list(result)).isEqualTo(List.copyOf(expected));
    assertThat(result.size()).isEqualTo(expected.size());
    assertThat(right.stream().allMatch(id -> result.contains(id) == expected.contains(id)))
        .isTrue();
    assertThat(IdSetCodec.encode(result)).isEqualTo(IdSetCodec.encode(of(expected)));
    // Any memory that the two share would show now.
    right.forEach(id -> result.add(id + 1));
    assertThat(list(argument)).isEqualTo(List.copyOf(right));
  }

  /** Sparse ids, dense ones and runs, some of which cross zero or a multiple of 2^32. */
  private static Set<Long> randomIds(RandomData data) {
    Set<Long> ids = new TreeSet<>();
    Random random = data.random();
    for (int part = random.nextInt(5); part > 0; part--) {
      long from = data.pick(EDGES) - random.nextInt(8_000);
      LongStream more =
          switch (random.nextInt(4)) {
            case 0 -> random.longs(200);
            case 1 -> random.longs(500, 0, 1 << 20).map(offset -> from + offset);
            case 2 -> random.longs(12_000, 0, 20_000).map(offset -> from + offset);
            default ->
                LongStream.range(0, data.pick(List.of(2, 3, 4, 9_000)))
                    .map(offset -> from + offset);
          };
      more.forEach(ids::add);
    }
    return ids;
  }

  @Test
  void theBytesAfterTheTagAreThoseOfCroaring() {
    IdSet ids = range(100, 200);
    ids.or(of(EDGES));
    assertThat(HexFormat.of().formatHex(IdSetCodec.encode(ids)))
        .isEqualTo("43424d01" + FROM_CROARING);
  }

  @Test
  void damagedBytesAreRefusedOrReadAsASoundSet() {
    byte[] sound = HexFormat.of().parseHex("43424d01" + FROM_CROARING);
    for (int at = 0; at < sound.length; at++) {
      byte[] cut = Arrays.copyOf(sound, at);
      assertThatThrownBy(() -> IdSetCodec.decode(cut))
          .hasMessageContaining(at < 4 ? "not a bitmap" : "damaged");
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        byte[] flipped = sound.clone();
        flipped[at] ^= (byte) (1 << bit);
        try {
          IdSet ids = IdSetCodec.decode(flipped);
          assertThat(list(ids)).isSorted().hasSize((int) ids.size());
        } catch (CarbyneException refused) {
          assertThat(refused.code()).isEqualTo(ErrorCode.INVALID_ARGUMENT);
        }
      }
    }
    assertThatThrownBy(() -> IdSetCodec.decode(Arrays.copyOf(sound, sound.length + 1)))
        .hasMessageContaining("damaged");
  }

  @Test
  void noSetTakesMoreHeapThanItsBoundsSay() {
    Random random = new Random(6);
    for (int bits = 1; bits < 63; bits += 3) {
      IdSet ids = new IdSet();
      random.longs(5_000, 0, 1L << bits).forEach(ids::add);
      byte[] stored = IdSetCodec.encode(ids);
      IdSetSize least =
          IdSetSize.ofIds(5_000)
              .min(IdSetSize.ofSpan(1, Math.pow(2, bits)))
              .min(IdSetSize.ofStored(stored.length));
      // A container's header makes a lone id take a few bytes more than ids do on average.
      assertThat(least.heapBytes())
          .as("%s bits", bits)
          .isGreaterThan(0.9 * IdSetCodec.decode(stored).retainedBytes());
    }
  }
}
