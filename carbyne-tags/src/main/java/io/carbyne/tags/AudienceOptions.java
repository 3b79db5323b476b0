package io.carbyne.tags;

import io.carbyne.hbase.Audience;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command-line options that define an audience. */
final class AudienceOptions {
  @Parameters(
      paramLabel = "EXPRESSION",
      description = "Such as \"gender = 'm' AND (car OR boat) AND NOT customer\".")
  String expression = "";

  @Option(names = "--allow-unknown", description = "Take a tag that no user has as false.")
  boolean allowsUnknown;

  Audience audience() {
    Audience audience = Audience.of(expression);
    return allowsUnknown ? audience.allowingUnknownTags() : audience;
  }
}
