package io.carbyne.format.storage;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The temporary names under which a storage writes a file before publishing it. A crash can leave
 * such a draft behind. A draft's name starts with its target's name, so clean-up can tell whether
 * its writer can still succeed.
 */
public final class Drafts {
  private static final Pattern NAME = Pattern.compile("(.+)\\.[0-9a-f-]{36}\\.tmp");

  private Drafts() {}

  public static String of(String path) {
    return path + "." + UUID.randomUUID() + ".tmp";
  }

  /** The name of the file that a draft is for; empty if this is no draft. */
  public static Optional<String> targetOf(String name) {
    return Optional.of(NAME.matcher(name)).filter(Matcher::matches).map(draft -> draft.group(1));
  }
}
