package io.carbyne.hadoop.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A MinIO server of this process's own, on loopback, which clients reach through a proxy. */
public final class Minio implements AutoCloseable {
  public static final String BUCKET = "s3a://lake";

  /** Why a test that needs one did not run. */
  public static final String SKIPPED =
      "S3 is tested on MinIO: pass -Dminio=PROGRAM, as .ci/run does";

  private static final String KEY = "carbyne-test";

  private final Process server;
  private final int port;
  private final Proxy proxy;

  /** Starts the program, with its files in the folder. */
  public Minio(String program, Path folder) throws IOException, InterruptedException {
    Path data = folder.resolve("data");
    Files.createDirectories(data.resolve("lake"));
    Path log = folder.resolve("log");
    port = freePort();
    ProcessBuilder minio =
        new ProcessBuilder(
                program,
                "server",
                data.toString(),
                "--address",
                "127.0.0.1:" + port,
                "--certs-dir",
                folder + "/certs")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    minio
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER",
                KEY,
                "MINIO_ROOT_PASSWORD",
                KEY,
                "MINIO_BROWSER",
                "off",
                "MINIO_UPDATE",
                "off"));
    server = minio.start();
    Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
    while (!Files.readString(log).contains("API:")) {
      if (server.waitFor(100, TimeUnit.MILLISECONDS)) {
        throw new IOException("MinIO did not start: " + Files.readString(log));
      }
    }
    proxy = new Proxy(port);
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  public Proxy proxy() {
    return proxy;
  }

  /** Hadoop's settings for the bucket. */
  public Map<String, String> settings() {
    return settings(proxy.port());
  }

  /** Settings that bypass the proxy, which adds latency. */
  public Map<String, String> directSettings() {
    return settings(port);
  }

  private static Map<String, String> settings(int port) {
    return Map.of(
        "fs.s3a.endpoint",
        "http://127.0.0.1:" + port,
        "fs.s3a.endpoint.region",
        "us-east-1",
        "fs.s3a.path.style.access",
        "true",
        "fs.s3a.aws.credentials.provider",
        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key",
        KEY,
        "fs.s3a.secret.key",
        KEY);
  }

  @Override
  public void close() throws IOException {
    proxy.close();
    server.destroyForcibly().onExit().join();
  }
}
