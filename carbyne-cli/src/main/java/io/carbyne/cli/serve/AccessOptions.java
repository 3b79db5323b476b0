package io.carbyne.cli.serve;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where the password is, or turn a protection off. */
final class AccessOptions {
  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description =
          "Holds the password, and is made if absent. Default: ~/.carbyne/server-password.")
  @Nullable Path passwordFile;

  @Option(names = "--no-password", description = "Let every user of this machine in over JDBC.")
  boolean noPassword;

  @Option(
      names = "--no-token",
      description = "Let every user of this machine in over Spark Connect.")
  boolean noToken;

  @Option(names = "--no-tls", description = "Let passwords cross the network unencrypted.")
  boolean noTls;
}
