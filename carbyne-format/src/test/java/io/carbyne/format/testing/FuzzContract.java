package io.carbyne.format.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * A parser reads any input or refuses it clearly, and takes little memory either way. A subclass
 * puts right the checksums that would keep damage from its parser.
 */
public abstract class FuzzContract {
  private static final long MAX_ALLOCATED_BYTES = 256 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** Small, valid inputs. */
  protected abstract List<byte[]> seeds();

  protected abstract void parse(byte[] input) throws Exception;

  /** Whether this is an error of the kind that the parser promises. */
  protected abstract boolean isClear(Exception refusal);

  /** Damage that knows the input's structure. */
  protected List<byte[]> variantsOf(byte[] seed) {
    return List.of();
  }

  /** How many damaged inputs of each sort an ordinary test run has time for. */
  protected int tries() {
    return 500;
  }

  @Test
  void damageEndsInAClearError() throws Exception {
    List<byte[]> seeds = seeds();
    List<byte[]> variants = new ArrayList<>();
    for (byte[] seed : seeds) {
      parse(seed);
      variants.addAll(variantsOf(seed));
    }
    Random random = new Random(1);
    Collections.shuffle(variants, random);
    List<byte[]> inputs = new ArrayList<>(variants.subList(0, Math.min(tries(), variants.size())));
    for (int i = 0; i < tries(); i++) {
      inputs.add(damaged(seeds.get(i % seeds.size()), random));
    }
    assertThat(inputs.stream().filter(this::isRefused).count()).isPositive();
    JazzerRun.ifAskedFor(getClass());
  }

  /** Fails if the parser breaks its promise. */
  protected final boolean isRefused(byte[] input) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    boolean refused = false;
    try {
      parse(input);
    } catch (Exception e) {
      if (!isClear(e)) {
        throw new AssertionError("The error is not a clear one", e);
      }
      refused = true;
    }
    assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
        .as("bytes allocated")
        .isLessThan(MAX_ALLOCATED_BYTES);
    return refused;
  }

  private static byte[] damaged(byte[] seed, Random random) {
    byte[] input = seed.clone();
    int at = random.nextInt(input.length);
    switch (random.nextInt(6)) {
      case 0 -> input = Arrays.copyOf(input, at);
      case 1 -> Arrays.fill(input, at, Math.min(input.length, at + 4), (byte) 0xFF);
      case 2 -> input[at] = seed[random.nextInt(seed.length)];
      case 3 -> input[at] = 0;
      default -> input[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    }
    return input;
  }

  /** A temporary folder that also exists under Jazzer, where JUnit's is not available. */
  public static Path newFolder() {
    try {
      return Files.createTempDirectory(Path.of("target").toAbsolutePath(), "fuzz");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
