package io.carbyne.bench.pageviews;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Makes up page views as lines of CSV. Sites, pages, visitors and phrases are drawn with a skew, so
 * that a few are very common and most are rare. All that describes a visitor or a page follows from
 * its number, and so is the same wherever it recurs.
 */
final class PageViewGenerator {
  private static final LocalDateTime START = LocalDateTime.of(2025, 7, 1, 0, 0);
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");
  private static final long SECONDS = Duration.ofDays(30).toSeconds();
  private static final int SITES = 5_000;
  private static final int REGIONS = 3_000;
  private static final int WORDS = 20_000;
  private static final List<String> SYLLABLES =
      List.of(
          "ba", "co", "di", "fen", "gar", "ho", "jul", "ka", "lem", "mo", "nis", "or", "pa", "qui",
          "ros", "sa", "tel", "un", "vi", "wen", "xo", "yar", "zu", "an", "bri", "cle", "dor", "es",
          "flo", "gri", "is", "tra");
  private static final List<String> COUNTRIES = List.of(Locale.getISOCountries());
  private static final List<String> LANGUAGES =
      List.of("en", "es", "zh", "de", "fr", "pt", "ja", "ru", "it", "tr");
  private static final List<String> DEVICES = List.of("phone", "desktop", "tablet", "tv");
  private static final List<String> SYSTEMS =
      List.of("Android", "Windows", "iOS", "macOS", "Linux", "ChromeOS");
  private static final List<String> BROWSERS =
      List.of("Chrome", "Safari", "Edge", "Firefox", "Samsung Internet", "Opera");
  private static final List<Integer> WIDTHS =
      List.of(360, 1920, 390, 1366, 412, 1536, 1440, 768, 2560, 3840);
  private static final List<Integer> FAILURES = List.of(304, 404, 301, 500, 503);

  private final long rows;
  private final StringBuilder text = new StringBuilder();

  /** The table's size decides how many visitors, pages and phrases there are. */
  PageViewGenerator(long rows) {
    this.rows = rows;
  }

  private record Page(int site, String url, long hash, String title) {}

  CharSequence lines(long from, long to) {
    SplittableRandom random = new SplittableRandom(from);
    for (long row = from; row < to; ) {
      long visitor = mildlySkewed(random, rows / 2);
      long visitEnd = Math.min(to, row + 1 + skewed(random, 6));
      for (; row < visitEnd; row++) {
        LocalDateTime time = START.plusSeconds(row * SECONDS / rows);
        put(random.nextLong(), TIME.format(time), time.toLocalDate());
        putVisitor(visitor);
        Page page = anyPage(random);
        put(page.site, page.url, page.hash, page.title);
        putOrigin(random);
        putOutcome(random);
        text.setCharAt(text.length() - 1, '\n');
      }
    }
    return text;
  }

  private void putVisitor(long visitor) {
    SplittableRandom traits = new SplittableRandom(~visitor);
    int region = (int) skewed(traits, REGIONS);
    put(
        traits.nextLong(),
        traits.nextLong(1L << Integer.SIZE),
        region,
        COUNTRIES.get(region % COUNTRIES.size()),
        pick(traits, LANGUAGES));
    put(
        pick(traits, DEVICES),
        pick(traits, SYSTEMS),
        pick(traits, BROWSERS),
        138 - skewed(traits, 40),
        pick(traits, WIDTHS));
  }

  /** A visitor comes from a search, from another page, or from nowhere. */
  private void putOrigin(SplittableRandom random) {
    int draw = random.nextInt(100);
    if (draw < 15) {
      int engine = 1 + (int) skewed(random, 12);
      SplittableRandom phrase = new SplittableRandom(rows * 16 + mildlySkewed(random, rows / 8));
      String words = words(phrase, 1 + phrase.nextInt(4), " ");
      put(
          "https://search%s.example/find?q=%s".formatted(engine, words.replace(' ', '+')),
          engine,
          words);
    } else {
      put(draw < 70 ? anyPage(random).url : "", 0, "");
    }
    put(random.nextInt(50) == 0 ? 1 + skewed(random, 30) : 0);
  }

  private void putOutcome(SplittableRandom random) {
    put(random.nextInt(15) == 0 ? 1 : 0, random.nextInt(20) == 0 ? pick(random, FAILURES) : 200);
    put(
        (int) Math.exp(6 + 0.8 * random.nextGaussian()),
        Math.round(400 * random.nextExponential()) / 10.0);
    put(random.nextInt(60) == 0 ? BigDecimal.valueOf(99 + skewed(random, 50_000), 2) : "");
  }

  private Page anyPage(SplittableRandom random) {
    // Half the views go to well-known pages, and half to the long tail.
    long number = random.nextBoolean() ? skewed(random, rows) : mildlySkewed(random, rows / 2);
    SplittableRandom traits = new SplittableRandom(rows * 32 + number);
    int site = (int) skewed(traits, SITES);
    String section = word(site * 7L + skewed(traits, 12));
    String name = words(traits, 2 + traits.nextInt(4), "-");
    String query =
        traits.nextInt(3) == 0 ? "?id=" + number + "&from=" + word(skewed(traits, 40)) : "";
    String url =
        "https://"
            + (site % 3 == 0 ? "" : "www.")
            + word(site + 1_000L)
            + ".example/"
            + section
            + "/"
            + name
            + query;
    return new Page(
        site, url, traits.nextLong(), name.replace('-', ' ') + " | " + word(site + 1_000L));
  }

  private void put(Object... values) {
    for (Object value : values) {
      text.append(value).append(',');
    }
  }

  private static String words(SplittableRandom random, int count, String separator) {
    return Stream.generate(() -> word(skewed(random, WORDS)))
        .limit(count)
        .collect(joining(separator));
  }

  /** Rarer words are longer, as in a real language. */
  private static String word(long rank) {
    StringBuilder word = new StringBuilder();
    for (long rest = rank + SYLLABLES.size(); rest > 0; rest /= SYLLABLES.size()) {
      word.append(SYLLABLES.get((int) (rest % SYLLABLES.size())));
    }
    return word.toString();
  }

  private static <T> T pick(SplittableRandom random, List<T> values) {
    return values.get((int) skewed(random, values.size()));
  }

  /** A rank below the count, by Zipf's law. */
  private static long skewed(SplittableRandom random, long count) {
    return Math.min(count, (long) Math.exp(Math.log(count + 1.0) * random.nextDouble())) - 1;
  }

  /** A rank below the count, whose chance falls with its square root. */
  private static long mildlySkewed(SplittableRandom random, long count) {
    double draw = random.nextDouble();
    return (long) (draw * draw * count);
  }
}
