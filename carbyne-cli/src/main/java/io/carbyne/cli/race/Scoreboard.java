package io.carbyne.cli.race;

import io.carbyne.cli.console.ByteSize;
import io.carbyne.cli.race.Contender.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Prints results a line at a time, as they come. The ratio is the best peer's time or size over
 * Carbyne's, so above 1 is in Carbyne's favour.
 */
public final class Scoreboard {
  private final List<Contender> contenders;
  private final Consumer<String> printer;
  private final List<List<Double>> times = new ArrayList<>();
  private final Map<String, Double> ratios = new LinkedHashMap<>();

  public Scoreboard(List<Contender> contenders, Consumer<String> printer) {
    this.contenders = contenders;
    this.printer = printer;
  }

  public void printHeader() {
    boolean hasRatio = ratio(contenders.stream().map(contender -> 1.0).toList()).isPresent();
    print("", contenders.stream().map(Contender::name).toList(), hasRatio ? "Ratio" : "");
  }

  public void printTimes(String label, List<Double> seconds) {
    times.add(seconds);
    ratio(seconds).ifPresent(ratio -> ratios.put(label, ratio));
    print(label, seconds, Scoreboard::millis, ratio(seconds));
  }

  /** The ratios of the times printed so far, by label. */
  public Map<String, Double> ratios() {
    return Collections.unmodifiableMap(ratios);
  }

  /**
   * Prints the geometric means. The mean ratio is computed from the ratios above, each of which is
   * against the best peer on that line.
   */
  public void printGeometricMean() {
    List<Double> means =
        IntStream.range(0, contenders.size())
            .mapToObj(index -> geometricMean(times.stream().mapToDouble(line -> line.get(index))))
            .map(OptionalDouble::orElseThrow)
            .toList();
    DoubleStream ratios = times.stream().flatMapToDouble(line -> ratio(line).stream());
    print("Geometric mean", means, Scoreboard::millis, geometricMean(ratios));
  }

  /** Prints each contender's sum of the times so far. */
  public void printTotal() {
    List<Double> totals =
        IntStream.range(0, contenders.size())
            .mapToObj(index -> times.stream().mapToDouble(line -> line.get(index)).sum())
            .toList();
    print("Total", totals, Scoreboard::millis, ratio(totals));
  }

  public void printThroughput(List<Double> seconds, long bytes, int cores) {
    DoubleFunction<String> speed =
        time -> String.format(Locale.ROOT, "%.1f", bytes / 1e6 / time / cores);
    print("MB/s per core", seconds, speed, ratio(seconds));
  }

  public void printSizes() {
    List<Double> sizes =
        contenders.stream().map(each -> (double) new Folder(each.folder()).sizeInBytes()).toList();
    print("Size", sizes, bytes -> new ByteSize((long) bytes).toString(), ratio(sizes));
  }

  private OptionalDouble ratio(List<Double> costs) {
    OptionalDouble ours = lowest(Role.CARBYNE, costs);
    OptionalDouble theirs = lowest(Role.PEER, costs);
    return ours.isPresent() && theirs.isPresent()
        ? OptionalDouble.of(theirs.getAsDouble() / ours.getAsDouble())
        : OptionalDouble.empty();
  }

  private OptionalDouble lowest(Role role, List<Double> costs) {
    return IntStream.range(0, costs.size())
        .filter(index -> contenders.get(index).role() == role)
        .mapToDouble(costs::get)
        .min();
  }

  private static OptionalDouble geometricMean(DoubleStream values) {
    return values.map(Math::log).average().stream().map(Math::exp).findAny();
  }

  public static String millis(double seconds) {
    return String.format(Locale.ROOT, seconds < 0.1 ? "%.1f ms" : "%,.0f ms", seconds * 1e3);
  }

  private void print(
      String label, List<Double> values, DoubleFunction<String> format, OptionalDouble ratio) {
    print(
        label,
        values.stream().map(format::apply).toList(),
        ratio.isPresent() ? String.format(Locale.ROOT, "%.2fx", ratio.getAsDouble()) : "");
  }

  private void print(String label, List<String> cells, String ratio) {
    StringBuilder line = new StringBuilder("%-26s".formatted(label));
    cells.forEach(cell -> line.append("%11s".formatted(cell)));
    printer.accept(line.append("%9s".formatted(ratio)).toString().stripTrailing());
  }
}
