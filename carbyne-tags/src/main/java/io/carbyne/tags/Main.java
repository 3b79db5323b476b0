package io.carbyne.tags;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.console.Program;
import io.carbyne.cli.console.SeparateProgram;
import java.util.List;

/** The entry point of {@code carbyne tags}. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(Console.ofProcess(), arguments));
  }

  static int run(Console console, String... arguments) {
    return program(console).run(console, arguments);
  }

  static Program program(Console console) {
    List<Object> commands =
        List.of(
            new SyncCommand(console),
            new GetCommand(console),
            new CountCommand(console),
            new SelectCommand(console),
            new LocalCommand(console),
            new SeparateProgram(
                    "carbyne tags bench",
                    "Run the benchmark, from a source checkout.",
                    "carbyne tags bench --help",
                    "Run ./carbyne tags bench in a source checkout.")
                .asCommand());
    String description = "Serve users' tags and audiences from HBase.";
    return new Program("carbyne tags", description, commands);
  }
}
