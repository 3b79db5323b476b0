package io.carbyne.cli.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.console.Failure;
import io.carbyne.cli.output.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import org.apache.spark.sql.SparkSession;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReader.Option;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/**
 * The interactive SQL shell. An error skips the remaining statements of that input, but does not
 * end the shell.
 */
final class Shell {
  private final SparkSession spark;
  private final Console console;
  private final Format format;

  Shell(SparkSession spark, Console console, Format format) {
    this.spark = spark;
    this.console = console;
    this.format = format;
  }

  void run() throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().system(true).encoding(UTF_8).build()) {
      LineReaderBuilder reader = readerOn(terminal);
      historyFile().ifPresent(file -> reader.variable(LineReader.HISTORY_FILE, file));
      run(reader.build());
    }
  }

  LineReaderBuilder readerOn(Terminal terminal) {
    return LineReaderBuilder.builder()
        .terminal(terminal)
        .parser(new ShellParser())
        .completer(new SqlCompleter(spark))
        .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
        .option(Option.CASE_INSENSITIVE, true)
        // Without this, JLine would remove ! and \ from the SQL.
        .option(Option.DISABLE_EVENT_EXPANSION, true);
  }

  void run(LineReader reader) {
    console.tell("End a statement with ; and leave with exit. Tab completes; Ctrl-C cancels.");
    while (true) {
      try {
        String input = reader.readLine("carbyne> ");
        if (!execute(input)) {
          return;
        }
      } catch (UserInterruptException e) {
        // Ctrl-C at the prompt drops what was typed.
      } catch (EndOfFileException e) {
        return;
      }
    }
  }

  /** Runs the statements of one input, and returns false if the user asked to exit. */
  private boolean execute(String input) {
    try {
      for (Statement statement : StatementSplitter.split(input)) {
        if (ShellParser.isExit(statement)) {
          return false;
        }
        long start = System.nanoTime();
        OptionalLong rows = new Execution(spark, console, statement.sql()).print(format);
        double seconds = (System.nanoTime() - start) / 1e9;
        console.tell(String.format(Locale.ROOT, "%s in %.2f s\n", outcome(rows), seconds));
      }
    } catch (CancellationException e) {
      console.tell("Cancelled.\n");
    } catch (Exception | StackOverflowError e) {
      console.tell("Error: " + new Failure(e).message() + "\n");
    }
    return true;
  }

  /** Statements can hold secrets, so the history lies in a folder that only its owner can open. */
  private Optional<Path> historyFile() {
    Path folder = Path.of(System.getProperty("user.home"), ".carbyne");
    try {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      return Optional.of(folder.resolve("history"));
    } catch (IOException | UnsupportedOperationException e) {
      console.tell("Warning: History is not kept, since %s cannot be made.".formatted(folder));
      return Optional.empty();
    }
  }

  private static String outcome(OptionalLong rows) {
    if (rows.isEmpty()) {
      return "Done";
    }
    return rows.getAsLong() == 1 ? "1 row" : rows.getAsLong() + " rows";
  }
}
