package io.carbyne.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.console.Program;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Checks that the examples in a program's help are accepted by its parser. */
public final class Examples {
  private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|\\S+");

  private Examples() {}

  public static void check(Function<Console, Program> programOn) {
    OutputStream nowhere = OutputStream.nullOutputStream();
    Console console = new Console(InputStream.nullInputStream(), nowhere, nowhere);
    Program program = programOn.apply(console);
    CommandLine parser = program.commandLine(console);
    assertThat(parser.getUsageMessage()).contains("Examples:");
    for (CommandLine command : parser.getSubcommands().values()) {
      String[] examples = command.getCommandSpec().usageMessage().footer();
      assertThat(command.getUsageMessage()).contains("Examples:").contains(examples);
      for (String example : examples) {
        String arguments =
            example.replaceFirst(".*" + program.name() + " ", "").replaceFirst("( >.*|\\))$", "");
        String[] words =
            WORD.matcher(arguments).results().map(MatchResult::group).toArray(String[]::new);
        assertThat(parser.parseArgs(words).subcommand().commandSpec().name())
            .isEqualTo(command.getCommandName());
      }
    }
  }
}
