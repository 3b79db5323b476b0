package io.carbyne.bench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.CarbyneContender;
import io.carbyne.cli.race.Dataset;
import io.carbyne.cli.race.Folder;
import io.carbyne.cli.race.RaceSpark;
import io.carbyne.cli.race.Rounds;
import io.carbyne.cli.race.Scoreboard;
import io.carbyne.cli.race.Tuning;
import io.carbyne.cli.spark.EmbeddedSpark;
import io.carbyne.hadoop.testing.Minio;
import io.carbyne.tpch.Tpch;
import io.carbyne.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "cluster",
    description = "A load and aggregates of lineitem in HDFS or MinIO, on one executor and on two.")
final class ClusterCommand implements Callable<Integer> {
  private static final TpchTable LINEITEM = Tpch.table("lineitem");
  private static final List<String> WORK = List.of("Load", "Q1", "A hash of every column");
  private static final List<String> QUERIES =
      List.of(Tpch.query(1).sql(), "SELECT sum(hash(*)) FROM lineitem");

  /** Queries are much shorter than loads, so they need more rounds for a stable time. */
  private static final int MORE_QUERY_ROUNDS = 2;

  private final Console console;

  @Mixin final RaceOptions options = new RaceOptions(1, 3);

  @Option(
      names = "--minio",
      paramLabel = "PROGRAM",
      description = "Use this MinIO in place of HDFS.")
  @Nullable String minio;

  private record Place(String root, Map<String, String> settings) {}

  private record Outcome(List<Double> seconds, List<?> answers) {}

  ClusterCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Dataset dataset = new Dataset("cluster", options.csvFolder(), List.of(LINEITEM), Tuning.SCANS);
    dataset.generateMissingCsv(options.scale);
    Folder folder = new Folder(Files.createTempDirectory(options.folderOfScale(), "cluster"));
    try (StandaloneCluster cluster = new StandaloneCluster(folder.path(), 2)) {
      if (minio == null) {
        try (MiniDFSCluster hdfs =
            new MiniDFSCluster.Builder(new Configuration(), folder.path().resolve("hdfs").toFile())
                .build()) {
          compare(
              cluster,
              new Place(hdfs.getURI().toString(), Map.of("dfs.replication", "1")),
              dataset);
        }
      } else {
        try (Minio server = new Minio(minio, folder.path())) {
          compare(cluster, new Place(Minio.BUCKET, server.directSettings()), dataset);
        }
      }
    } finally {
      folder.delete();
    }
    return 0;
  }

  private void compare(StandaloneCluster cluster, Place place, Dataset dataset)
      throws IOException, InterruptedException {
    print(run(1, cluster, place, dataset), run(2, cluster, place, dataset));
  }

  private Outcome run(int executors, StandaloneCluster cluster, Place place, Dataset dataset)
      throws IOException, InterruptedException {
    Map<String, String> settings = new HashMap<>(StandaloneCluster.settings(executors));
    place.settings.forEach((key, value) -> settings.put("spark.hadoop." + key, value));
    settings.putAll(options.settings);
    try (SparkSession session =
        new EmbeddedSpark(place.root + "/on" + executors, cluster.url(), settings).start(console)) {
      cluster.pinExecutors();
      RaceSpark spark = new RaceSpark(session);
      spark.execute("CREATE TABLE lineitem (%s) USING carbyne".formatted(LINEITEM.columnDdl()));
      String load =
          CarbyneContender.loadStatement(dataset, LINEITEM, "lineitem")
              .replace(" INTO TABLE ", " OVERWRITE INTO TABLE ");
      double loading = options.turns().medians(List.of(round -> spark.execute(load))).get(0);
      List<?> answers = QUERIES.stream().map(spark::query).toList();
      List<Double> querying =
          new RoundRobinTimer(
                  new Rounds(
                      options.warmUps + MORE_QUERY_ROUNDS, options.rounds + MORE_QUERY_ROUNDS))
              .medians(
                  QUERIES.stream().<IntConsumer>map(sql -> round -> spark.query(sql)).toList());
      return new Outcome(List.of(loading, querying.get(0), querying.get(1)), answers);
    }
  }

  private void print(Outcome one, Outcome two) {
    if (!one.answers.equals(two.answers)) {
      throw new IllegalStateException("One executor and two disagree");
    }
    for (int i = 0; i < WORK.size(); i++) {
      console.print(
          String.format(
              Locale.ROOT,
              "%-24s one executor %10s, two %10s: %.2f times as fast",
              WORK.get(i),
              Scoreboard.millis(one.seconds.get(i)),
              Scoreboard.millis(two.seconds.get(i)),
              one.seconds.get(i) / two.seconds.get(i)));
    }
  }
}
