package io.carbyne.bench;

import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Tuning;
import io.carbyne.tpch.testing.Population;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** One store's users, each with an array of tags. Carbyne has a bitmap index. */
record AudiencesContender(
    Store store, RaceSpark spark, Population population, Tuning tuning, Path root)
    implements GeneratedContender {
  private static final String COLUMNS =
      "uid bigint, gender string, marital string, tags array<string>";

  @Override
  public String database() {
    return "users_%s_%s_%s".formatted(population.userCount(), population.tagCount(), store);
  }

  @Override
  public void load() {
    use();
    if (store == Store.CARBYNE) {
      spark.execute("CREATE INDEX by_tag ON users (gender, marital, tags) AS 'bitmap'");
    }
    spark
        .session()
        .range(population.userCount())
        .map(rowsOf(population), Encoders.row(StructType.fromDDL(COLUMNS)))
        .createOrReplaceTempView("generated");
    spark.execute("INSERT INTO users SELECT * FROM generated");
  }

  private static MapFunction<Long, Row> rowsOf(Population population) {
    String[] names =
        IntStream.range(0, population.tagCount())
            .mapToObj(Population::tagName)
            .toArray(String[]::new);
    return row -> {
      Population.User user = population.user(row);
      String[] tags = new String[user.tags().length];
      Arrays.setAll(tags, i -> names[user.tags()[i]]);
      return RowFactory.create(user.id(), user.gender(), user.marital(), tags);
    };
  }

  @Override
  public void use() {
    useDatabase();
    if (!spark.session().catalog().tableExists("users")) {
      create("users", COLUMNS, Map.of(), List.of());
    }
  }

  long indexBytes() {
    use();
    return spark.session().sql("SHOW INDEXES ON users").first().<Long>getAs("Size");
  }
}
