package io.carbyne.bench.kernels;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import io.carbyne.load.csv.CsvOptions;
import io.carbyne.load.csv.CsvPlanner;
import io.carbyne.load.csv.CsvSplit;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.tpch.Tpch;
import io.carbyne.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Milliseconds to parse 60,175 rows of lineitem (7 MB) from memory, on one thread. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
public class CsvBenchmark {
  private final MemorySource file;
  private final Schema schema;

  public CsvBenchmark() {
    TpchTable lineitem = Tpch.table("lineitem");
    file = new MemorySource(generate(lineitem));
    schema = schemaOf(lineitem);
  }

  /** From bytes to typed vectors, header search included. */
  @Benchmark
  public void carbyne(Blackhole sink) {
    CsvOptions options = CsvOptions.parse(Map.of(), ZoneOffset.UTC);
    for (CsvSplit split : CsvPlanner.plan(List.of(file), schema, options, Tasks.IN_THREAD)) {
      try (BatchReader reader = split.open(BadRecordAction.FAIL, sink::consume)) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          sink.consume(batch);
        }
      }
    }
  }

  /** Only cuts the text into strings, which is the least that a load on univocity would cost. */
  @Benchmark
  public void univocityText(Blackhole sink) {
    CsvParser parser = univocity();
    for (String[] row = parser.parseNext(); row != null; row = parser.parseNext()) {
      sink.consume(row);
    }
  }

  /** Also converts the strings, with the JDK's parsers. */
  @Benchmark
  public void univocityTyped(Blackhole sink) {
    CsvParser parser = univocity();
    for (String[] row = parser.parseNext(); row != null; row = parser.parseNext()) {
      for (int i = 0; i < row.length; i++) {
        switch (schema.fields().get(i).type().kind()) {
          case INT, BIGINT -> sink.consume(Long.parseLong(row[i]));
          case DECIMAL -> sink.consume(new BigDecimal(row[i]));
          case DATE -> sink.consume(LocalDate.parse(row[i]).toEpochDay());
          default -> sink.consume(row[i].getBytes(StandardCharsets.UTF_8));
        }
      }
    }
  }

  private CsvParser univocity() {
    CsvParserSettings settings = new CsvParserSettings();
    settings.setHeaderExtractionEnabled(true);
    settings.setReadInputOnSeparateThread(false);
    settings.trimValues(false);
    CsvParser parser = new CsvParser(settings);
    parser.beginParsing(file.open(0), StandardCharsets.UTF_8);
    return parser;
  }

  private static byte[] generate(TpchTable table) {
    try {
      Path folder = Files.createTempDirectory("carbyne-csv");
      Path csv = table.writeCsv(folder, Tpch.PUBLISHED_SCALE);
      byte[] bytes = Files.readAllBytes(csv);
      Files.delete(csv);
      Files.delete(folder);
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Schema schemaOf(TpchTable table) {
    Map<String, Type> types =
        Map.of(
            "bigint", Type.BIGINT,
            "int", Type.INT,
            "decimal(15,2)", Type.decimal(15, 2),
            "date", Type.DATE);
    List<Field> fields = new ArrayList<>();
    for (String column : table.columnDdl().split(", ", -1)) {
      String[] nameAndType = column.split(" ", -1);
      Type type = types.getOrDefault(nameAndType[1], Type.STRING);
      fields.add(Field.of(fields.size() + 1, nameAndType[0], type));
    }
    return new Schema(fields);
  }
}
