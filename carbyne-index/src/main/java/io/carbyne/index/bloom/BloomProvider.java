package io.carbyne.index.bloom;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Index;
import io.carbyne.api.index.IndexColumn;
import io.carbyne.api.index.IndexFile;
import io.carbyne.api.index.IndexProvider;
import io.carbyne.api.index.IndexReader;
import io.carbyne.api.index.IndexSource;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An index that rules out pages for equalities and IN lists. Each of its columns is searched
 * separately.
 */
public final class BloomProvider implements IndexProvider {
  static final int VERSION = 1;

  private static final String FPP = "BLOOM_FPP";

  // CarbonData's other two properties are validated but have no effect, since filters are sized
  // from the data and would not compress.
  private static final String SIZE = "BLOOM_SIZE";
  private static final String COMPRESS = "BLOOM_COMPRESS";

  @Override
  public String name() {
    return "bloomfilter";
  }

  @Override
  public Set<String> propertyNames() {
    return Set.of(FPP, SIZE, COMPRESS);
  }

  @Override
  public Index create(List<IndexColumn> columns, Map<String, String> properties) {
    require(properties, SIZE, "0*[1-9][0-9]*", "a whole number above 0");
    require(properties, COMPRESS, "(?i)true|false", "true or false");
    require(
        properties,
        FPP,
        "0*\\.0*[1-9][0-9]*|[1-9](\\.[0-9]*)?[eE]-0*[1-9][0-9]?",
        "a number between 0 and 1");
    return new Bloom(columns.size(), Double.parseDouble(properties.getOrDefault(FPP, "0.001")));
  }

  private static void require(
      Map<String, String> properties, String key, String form, String what) {
    String value = properties.get(key);
    if (value != null && !value.strip().matches(form)) {
      throw new IllegalArgumentException(
          "%s must be %s, and not '%s'.".formatted(key, what, value));
    }
  }

  private record Bloom(int columnCount, double falsePositiveRate) implements Index {
    @Override
    public List<Condition> choose(List<Condition> offered) {
      return offered.stream().filter(Condition.In.class::isInstance).limit(1).toList();
    }

    @Override
    public void build(IndexSource source, OutputStream out) throws IOException {
      BloomWriter writer =
          new BloomWriter(columnCount, falsePositiveRate, source.memoryBytes(), out);
      source.forEachRow(writer);
      writer.finish(source.rowCount());
    }

    @Override
    public IndexReader open(IndexFile file) throws IOException {
      return new BloomReader(file);
    }
  }
}
