package io.carbyne.cli.console;

import static java.util.Objects.requireNonNullElse;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** A group of picocli commands under one name, which all report failures in the same way. */
public record Program(String name, String description, List<Object> commands) {
  private static final int FAILED = 1;
  private static final int MISUSED = 2;
  private static final int BROKEN_PIPE = 141;

  /** Returns the exit code. */
  public int run(Console console, String... arguments) {
    try {
      return commandLine(console).execute(arguments);
    } catch (OutOfMemoryError | StackOverflowError e) {
      return fail(console, e);
    }
  }

  /**
   * Returns the parser of all the commands. Each command lists its examples in the footer of its
   * help.
   */
  public CommandLine commandLine(Console console) {
    String version = Program.class.getPackage().getImplementationVersion();
    CommandSpec spec = CommandSpec.create().name(name);
    spec.version("Carbyne " + requireNonNullElse(version, "(not packaged)"));
    spec.mixinStandardHelpOptions(true).usageMessage().description(description);
    CommandLine line = new CommandLine(spec);
    commands.forEach(line::addSubcommand);
    List<String> firstExamples = new ArrayList<>();
    for (CommandLine subcommand : line.getSubcommands().values()) {
      CommandSpec command = subcommand.getCommandSpec();
      command.version(spec.version()).mixinStandardHelpOptions(true);
      Stream.of(command.usageMessage().footer()).findFirst().ifPresent(firstExamples::add);
      headExamples(command.usageMessage());
    }
    headExamples(spec.usageMessage().footer(firstExamples.toArray(String[]::new)));
    return line.setOut(new PrintWriter(console.out()))
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((failure, arguments) -> explain(console, failure))
        .setExecutionExceptionHandler((failure, command, parsed) -> fail(console, failure));
  }

  private static void headExamples(UsageMessageSpec usage) {
    if (usage.footer().length > 0) {
      usage.footerHeading("%nExamples:%n");
    }
  }

  private static int explain(Console console, ParameterException failure) {
    CommandLine command = failure.getCommandLine();
    console.tell("Error: " + failure.getMessage());
    if (failure instanceof UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      console.tell("Did you mean " + unmatched.getSuggestions().get(0) + "?");
    }
    console.tell(command.getUsageMessage().stripTrailing());
    return MISUSED;
  }

  private static int fail(Console console, Throwable thrown) {
    Failure failure = new Failure(thrown);
    if (failure.isBrokenPipe()) {
      return BROKEN_PIPE;
    }
    console.tell("Error: " + failure.message());
    return FAILED;
  }
}
