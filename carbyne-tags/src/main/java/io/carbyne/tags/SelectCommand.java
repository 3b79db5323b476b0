package io.carbyne.tags;

import io.carbyne.cli.console.Console;
import io.carbyne.format.CarbyneException;
import io.carbyne.hbase.Audience;
import io.carbyne.hbase.TagStore;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints an audience's ids, a page at a time. */
@Command(
    name = "select",
    description = "Print the ids of an audience, in ascending order.",
    footer = {
      "  carbyne tags select \"NOT car\"",
      "  carbyne tags select car --after 5000 --limit 100"
    })
final class SelectCommand implements Callable<Integer> {
  private static final int PAGE = 200_000;

  private final Console console;

  @Mixin final AudienceOptions audienceOptions = new AudienceOptions();
  @Mixin final StoreOptions storeOptions = new StoreOptions();

  @Option(names = "--after", paramLabel = "UID", description = "Only greater ids.")
  @Nullable Long after;

  @Option(names = "--limit", paramLabel = "N", description = "Stop after this many ids.")
  long limit = Long.MAX_VALUE;

  SelectCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    if (limit < 0) {
      throw CarbyneException.invalid("--limit is %s. Give 0 or more.", limit);
    }
    Audience audience = audienceOptions.audience();
    return storeOptions.with(console, store -> print(store, audience));
  }

  private int print(TagStore store, Audience audience) throws IOException {
    if (after != null) {
      // Only a request for the first page checks for unknown tags.
      store.ids(audience, 1);
    }
    Long last = after;
    for (long left = limit; left > 0; left -= PAGE) {
      int size = (int) Math.min(left, PAGE);
      long[] page = last == null ? store.ids(audience, size) : store.idsAfter(audience, last, size);
      for (long uid : page) {
        console.out().append(Long.toString(uid)).append('\n');
      }
      console.out().flush();
      if (page.length < size) {
        break;
      }
      last = page[size - 1];
    }
    return 0;
  }
}
