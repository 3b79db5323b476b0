package io.carbyne.tags;

import io.carbyne.cli.console.Console;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Prints a user's tags in the syntax of an expression. */
@Command(name = "get", description = "Print one user's tags.", footer = "  carbyne tags get 2")
final class GetCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(paramLabel = "UID", description = "The user's id.")
  long uid;

  @Mixin final StoreOptions storeOptions = new StoreOptions();

  GetCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    storeOptions
        .with(console, store -> store.get(uid))
        .orElseThrow(
            () ->
                new CarbyneException(
                    ErrorCode.NOT_FOUND,
                    "The store %s has no user %s. Check the id, or sync the store."
                        .formatted(storeOptions.name, uid)))
        .forEach(tag -> console.print(tag.toString()));
    return 0;
  }
}
