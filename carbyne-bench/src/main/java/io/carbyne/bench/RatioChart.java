package io.carbyne.bench;

import com.google.errorprone.annotations.FormatMethod;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.Map;

/**
 * A chart with a bar for each query. The scale is logarithmic, so half as fast lies as far below 1
 * as twice as fast lies above it.
 */
record RatioChart(Map<String, Double> ratios) {
  private static final int STEP = 34;
  private static final int DOUBLING = 50;
  private static final int MARGIN = 50;

  String toSvg() {
    DoubleSummaryStatistics doublings =
        ratios.values().stream().mapToDouble(RatioChart::doublings).summaryStatistics();
    double level = MARGIN + DOUBLING * Math.max(0, doublings.getMax());
    double bottom = level - DOUBLING * Math.min(0, doublings.getMin());
    int width = Math.max(400, STEP * (ratios.size() + 1));
    StringBuilder svg = new StringBuilder();
    svg.append(
        format(
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%.0f' font-family='sans-serif' font-size='11' text-anchor='middle'>",
            width, bottom + STEP));
    svg.append(
        format(
            "<rect width='100%%' height='100%%' fill='white'/><text x='%d' y='18' font-size='13'>Times as fast as the better peer (logarithmic)</text>",
            width / 2));
    int x = STEP;
    for (Map.Entry<String, Double> bar : ratios.entrySet()) {
      double end = level - DOUBLING * doublings(bar.getValue());
      double top = Math.min(level, end);
      svg.append(
          format(
              "<rect x='%d' y='%.1f' width='24' height='%.1f' fill='%s'/>",
              x - 12, top, Math.abs(level - end), end > level ? "#c0392b" : "#2471a3"));
      svg.append(
          format(
              "<text x='%d' y='%.1f'>%.2f</text><text x='%d' y='%.1f'>%s</text>",
              x, top - 4, bar.getValue(), x, bottom + 18, bar.getKey()));
      x += STEP;
    }
    return svg.append(format("<path d='M0 %.1fH%d' stroke='black'/></svg>", level, width))
        .toString();
  }

  private static double doublings(double ratio) {
    return Math.log(ratio) / Math.log(2);
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values) + "\n";
  }
}
