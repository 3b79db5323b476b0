package io.carbyne.cli.spark;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.cli.testing.SharedSpark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.SecurityManager;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.internal.config.package$;
import org.apache.spark.rpc.RpcEnv;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import scala.Option;

class EmbeddedSparkTest {
  private static final String LISTENING = "0A";

  /** 127.0.0.1 as Linux prints it, alone or mapped into IPv6. */
  private static final String LOOPBACK = "(0{16}FFFF0000)?0100007F:\\w+";

  @Test
  @EnabledOnOs(OS.LINUX)
  void thisProcessListensOnLoopbackOnly() throws IOException {
    SharedSpark.session().range(10).count();
    assertThat(listeningAddresses()).isNotEmpty().allMatch(address -> address.matches(LOOPBACK));
  }

  @Test
  void theDriverAnswersOnlyThoseWhoHaveItsSecret() {
    SparkEnv driver = SharedSpark.session().sparkContext().env();
    SparkConf plain = new SparkConf(false);
    RpcEnv stranger =
        RpcEnv.create(
            "stranger",
            "127.0.0.1",
            0,
            plain,
            new SecurityManager(plain, Option.empty(), package$.MODULE$.AUTH_SECRET_FILE()),
            /* clientMode= */ true);
    try {
      assertThatThrownBy(
              () -> stranger.setupEndpointRef(driver.rpcEnv().address(), "HeartbeatReceiver"))
          .hasStackTraceContaining("SaslMessage");
    } finally {
      stranger.shutdown();
    }
  }

  private static List<String> listeningAddresses() throws IOException {
    Set<String> descriptors =
        Stream.of(new File("/proc/self/fd").listFiles())
            .map(EmbeddedSparkTest::targetOf)
            .collect(toSet());
    List<String> addresses = new ArrayList<>();
    for (Path table : List.of(Path.of("/proc/self/net/tcp"), Path.of("/proc/self/net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] fields = line.strip().split("\\s+", -1);
        if (fields[3].equals(LISTENING) && descriptors.contains("socket:[" + fields[9] + "]")) {
          addresses.add(fields[1]);
        }
      }
    }
    return addresses;
  }

  private static String targetOf(File descriptor) {
    try {
      return Files.readSymbolicLink(descriptor.toPath()).toString();
    } catch (IOException closedSinceListing) {
      return "";
    }
  }
}
