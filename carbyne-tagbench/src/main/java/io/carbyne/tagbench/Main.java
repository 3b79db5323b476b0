package io.carbyne.tagbench;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.console.Program;
import java.util.List;

/** The entry point of {@code carbyne tags bench}. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(Console.ofProcess(), arguments));
  }

  static int run(Console console, String... arguments) {
    List<Object> commands = List.of(new BenchCommand(console));
    return new Program("carbyne tags", "Measure the tag store.", commands).run(console, arguments);
  }
}
