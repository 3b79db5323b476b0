package io.carbyne.cli.console;

import io.carbyne.format.CarbyneException;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Gives a line in the help, and a word to complete, to a program with a class path of its own. The
 * launcher starts such a program itself, so this runs only where it cannot.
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
