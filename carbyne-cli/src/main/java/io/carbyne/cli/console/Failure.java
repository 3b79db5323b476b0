package io.carbyne.cli.console;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.carbyne.format.CarbyneException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.spark.SparkThrowable;

/**
 * Turns an exception into a message for the user: the most informative cause, with no stack trace.
 */
public final class Failure {
  private static final Pattern STACK_TRACE = Pattern.compile("(?s)\\R\\tat .*");
  private static final Pattern QUERY_PLAN = Pattern.compile("(?s)(SQLSTATE: \\w+[^\\n]*);\\n.*");

  /** Whether Spark is on the class path. It is not for the tags command. */
  private static final boolean HAS_SPARK =
      Failure.class.getResource("/org/apache/spark/SparkThrowable.class") != null;

  private final Throwable thrown;
  private final List<Throwable> innermostFirst;

  public Failure(Throwable thrown) {
    this.thrown = thrown;
    this.innermostFirst = Lists.reverse(Throwables.getCausalChain(thrown));
  }

  public String message() {
    if (Boolean.getBoolean("carbyne.trace")) {
      return Throwables.getStackTraceAsString(thrown);
    }
    if (innermost(OutOfMemoryError.class::isInstance).isPresent()) {
      return "Java ran out of memory. Give it more, as in CARBYNE_JAVA_OPTS=-Xmx8g.";
    }
    return innermost(CarbyneException.class::isInstance)
        .map(Failure::messageOf)
        .orElseGet(this::foreignMessage);
  }

  /** Whether the program that reads our output has closed the pipe, as {@code head} does. */
  public boolean isBrokenPipe() {
    return innermostFirst.get(0) instanceof IOException cause
        && "Broken pipe".equals(cause.getMessage())
        && innermost(each -> HAS_SPARK && each instanceof SparkThrowable).isEmpty();
  }

  private String foreignMessage() {
    Throwable root = innermostFirst.get(0);
    String rootMessage = messageOf(root);
    return innermost(
            cause ->
                HAS_SPARK && cause instanceof SparkThrowable spark && spark.getCondition() != null)
        .map(Failure::messageOf)
        .map(message -> message.contains(rootMessage) ? message : message + "\n" + rootMessage)
        .orElse(rootMessage);
  }

  private Optional<Throwable> innermost(Predicate<Throwable> test) {
    return innermostFirst.stream().filter(test).findFirst();
  }

  private static String messageOf(Throwable cause) {
    String message = cause.getMessage();
    // A file system's exception has only the path for its message.
    if (message == null || cause instanceof FileSystemException) {
      return cause.getClass().getSimpleName() + (message == null ? "" : ": " + message);
    }
    String withoutTrace = STACK_TRACE.matcher(message).replaceFirst("");
    return QUERY_PLAN.matcher(withoutTrace).replaceFirst("$1").strip();
  }
}
