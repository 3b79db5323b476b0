package io.carbyne.cli;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.console.Program;
import io.carbyne.cli.console.SeparateProgram;
import io.carbyne.cli.demo.DemoCommand;
import io.carbyne.cli.files.CatCommand;
import io.carbyne.cli.files.InspectCommand;
import io.carbyne.cli.files.MaintainCommand;
import io.carbyne.cli.files.RepairCommand;
import io.carbyne.cli.files.VerifyCommand;
import io.carbyne.cli.serve.ServeCommand;
import io.carbyne.cli.sql.SqlCommand;
import java.util.List;

/** The entry point of {@code carbyne}. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(Console.ofProcess(), arguments));
  }

  /** Runs a command, and returns its exit code. */
  public static int run(Console console, String... arguments) {
    return program(console).run(console, arguments);
  }

  static Program program(Console console) {
    List<Object> commands =
        List.of(
            new DemoCommand(console),
            new SqlCommand(console),
            new ServeCommand(console),
            new InspectCommand(console),
            new CatCommand(console),
            new VerifyCommand(console),
            new MaintainCommand(console),
            new RepairCommand(console),
            new SeparateProgram(
                    "carbyne tags",
                    "Serve users' tags and audiences from HBase.",
                    "carbyne tags --help",
                    "Start it with the launcher, carbyne.")
                .asCommand(),
            new SeparateProgram(
                    "carbyne bench",
                    "Run the benchmarks, from a source checkout.",
                    "carbyne bench --help",
                    "Run ./carbyne in a source checkout.")
                .asCommand(),
            new CompletionCommand(console));
    return new Program("carbyne", "An indexed columnar table store.", commands);
  }
}
