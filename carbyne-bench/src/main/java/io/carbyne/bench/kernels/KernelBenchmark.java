package io.carbyne.bench.kernels;

import static io.carbyne.format.kernel.Kernels.BLOCK;

import io.carbyne.format.kernel.Kernels;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Nanoseconds for one block of 1,024 values, by the scalar kernels and by the vector ones. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class KernelBenchmark {
  private static final long BASE = 1_000;

  @Param({"scalar", "vector"})
  public String kind = "scalar";

  @Param({"3", "12", "24", "47"})
  public int width;

  private final long[] values = new long[BLOCK];
  private final long[] unpacked = new long[BLOCK];
  private final long[] selected = new long[BLOCK / Long.SIZE];
  private final byte[] packed = new byte[Kernels.packedBytes(BLOCK, Long.SIZE)];
  private Kernels kernels = Kernels.scalar();

  @Setup
  public void fill() {
    if (kind.equals("vector")) {
      kernels = Kernels.fastest();
      if (kernels.equals(Kernels.scalar())) {
        throw new IllegalStateException("This JVM has no vector kernels. Pass -p kind=scalar.");
      }
    }
    SplittableRandom random = new SplittableRandom(width);
    Arrays.setAll(values, i -> BASE + (random.nextLong() >>> (Long.SIZE - width)));
    kernels.pack(values, 0, BLOCK, BASE, width, packed, 0);
  }

  /** The baseline: a plain copy of as many bytes as {@link #unpack} writes. */
  @Benchmark
  public long[] copy() {
    System.arraycopy(values, 0, unpacked, 0, BLOCK);
    return unpacked;
  }

  /** Both kinds pack with the scalar kernel. */
  @Benchmark
  public byte[] pack() {
    kernels.pack(values, 0, BLOCK, BASE, width, packed, 0);
    return packed;
  }

  @Benchmark
  public long[] unpack() {
    kernels.unpack(packed, 0, BLOCK, BASE, width, unpacked, 0);
    return unpacked;
  }

  /** Selects about half of the values. */
  @Benchmark
  public long[] selectRange() {
    Arrays.fill(selected, -1L);
    long high = BASE + (1L << (width - 1)) - 1;
    kernels.selectRange(values, BASE, high, false, selected, 0, selected.length);
    return selected;
  }
}
