package io.carbyne.cli.console;

import io.carbyne.format.CarbyneException;
import picocli.CommandLine.Model.CommandSpec;

/**
 * A placeholder for a program that has its own class path, so that the program appears in the help
 * and in completion. The launcher starts the real program, so the placeholder runs only when the
 * launcher cannot.
 *
 * @param qualifiedName the words that start the program, such as {@code carbyne tags}
 */
public record SeparateProgram(
    String qualifiedName, String description, String example, String remedy) implements Runnable {
  public CommandSpec asCommand() {
    String name = qualifiedName.substring(qualifiedName.lastIndexOf(' ') + 1);
    CommandSpec spec = CommandSpec.wrapWithoutInspection(this).name(name);
    spec.usageMessage().description(description).footer("  " + example);
    spec.parser().unmatchedArgumentsAllowed(true);
    return spec;
  }

  @Override
  public void run() {
    throw CarbyneException.invalid("%s cannot run from here. %s", qualifiedName, remedy);
  }
}
