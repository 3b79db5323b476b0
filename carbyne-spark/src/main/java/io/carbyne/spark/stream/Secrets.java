package io.carbyne.spark.stream;

import io.carbyne.core.meta.SourceProperties;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.spark.catalyst.shim.Scala;
import io.carbyne.spark.catalyst.shim.Sessions;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import org.apache.spark.sql.SparkSession;

/** Fills in the secrets that a source's properties refer to, and keeps them out of messages. */
public final class Secrets {
  private final SparkSession spark;
  private final Set<String> values = new HashSet<>();

  public Secrets(SparkSession spark) {
    this.spark = spark;
  }

  public String fillIn(String property) {
    return SourceProperties.REFERENCE
        .matcher(property)
        .replaceAll(
            reference -> {
              String name = reference.group(2);
              boolean ofSpark = reference.group(1).equals("conf");
              String secret =
                  (ofSpark ? Scala.optional(spark.conf().getOption(name)) : credential(name))
                      .orElseThrow(
                          () ->
                              CarbyneException.invalid(
                                  "The source refers to %s, which is not set. Add it to %s.",
                                  name,
                                  ofSpark
                                      ? "Spark's settings"
                                      : "a provider in hadoop.security.credential.provider.path"));
              values.add(secret);
              return Matcher.quoteReplacement(secret);
            });
  }

  private Optional<String> credential(String alias) {
    try {
      return Optional.ofNullable(
              Sessions.hadoopSettings(spark).getPasswordFromCredentialProviders(alias))
          .map(String::new);
    } catch (IOException e) {
      throw new CarbyneException(
          ErrorCode.STORAGE_FAILURE,
          "The credential %s cannot be read (%s). Check hadoop.security.credential.provider.path."
              .formatted(alias, e.getMessage()),
          e);
    }
  }

  /**
   * Runs work, and masks any secret in its error message. Such an error loses its causes, which may
   * quote the secret too.
   */
  public <T> T hiddenFrom(Supplier<T> work) {
    try {
      return work.get();
    } catch (Exception e) {
      String message = String.valueOf(e.getMessage());
      if (hiddenIn(message).equals(message)) {
        throw e;
      }
      throw new CarbyneException(ErrorCode.INVALID_ARGUMENT, hiddenIn(message));
    }
  }

  String hiddenIn(String message) {
    return values.stream()
        .filter(secret -> !secret.isEmpty())
        .reduce(message, (text, secret) -> text.replace(secret, "***"));
  }
}
