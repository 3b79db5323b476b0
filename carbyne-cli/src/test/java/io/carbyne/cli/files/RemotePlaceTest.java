package io.carbyne.cli.files;

import static io.carbyne.cli.testing.Outcome.ofCarbyne;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.cli.testing.Outcome;
import io.carbyne.format.storage.Storage;
import io.carbyne.hadoop.HadoopStorage;
import io.carbyne.hadoop.testing.Minio;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class RemotePlaceTest {
  @TempDir Path folder;

  @Test
  void theCommandsReadHdfs() throws IOException {
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(new Configuration(), folder.toFile()).build()) {
      check(cluster.getURI() + "/a b", Map.of("dfs.replication", "1"));
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "minio", matches = ".+", disabledReason = Minio.SKIPPED)
  void theCommandsReadS3() throws Exception {
    try (Minio server = new Minio(System.getProperty("minio"), folder)) {
      check(Minio.BUCKET + "/a b", server.settings());
    }
  }

  private void check(String warehouse, Map<String, String> settings) throws IOException {
    Configuration hadoop = new Configuration();
    settings.forEach(hadoop::set);
    String table = warehouse + "/towns";
    Storage storage = HadoopStorage.at(new org.apache.hadoop.fs.Path(table), hadoop);
    String file = new Towns(folder, storage).firstPath();
    // Otherwise the commands would reuse the test's connection, whatever their options.
    org.apache.hadoop.fs.FileSystem.closeAll();
    List<String> options = settings.entrySet().stream().map(entry -> "--conf=" + entry).toList();
    BiFunction<String, String, Outcome> run =
        (command, path) ->
            ofCarbyne(Stream.concat(Stream.of(command, path), options.stream()).toArray());

    assertThat(run.apply("verify", table).results()).contains("are sound");
    assertThat(run.apply("inspect", table + "/").results()).contains("Rows: 3");
    assertThat(run.apply("inspect", table + "/" + file).results()).contains("Rows: 2");
    assertThat(run.apply("cat", table).results()).contains("Oslo", "Lima");
    assertThat(run.apply("cat", table + "/" + file).results())
        .contains("Oslo")
        .doesNotContain("Lima");
    run.apply("cat", warehouse).assertFailsWith("not a Carbyne table", "towns");
    run.apply("cat", table + "/none").assertFailsWith("does not exist");

    storage.delete(file);
    Outcome damaged = run.apply("verify", table);
    damaged.assertFailsWith("is damaged");
    assertThat(damaged.out()).contains("Segment 0", file).doesNotContain("Segment 1");
  }
}
