package io.carbyne.core.txn;

import io.carbyne.core.log.Draft;
import io.carbyne.core.meta.RetryKey;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Records in a commit the keys that make its write idempotent. */
final class RetryKeys {
  private RetryKeys() {}

  static void take(Draft draft, RetryKey key) {
    key.match(
        label -> {
          draft.takeLabel(label.text());
          draft.note("label", label.text());
        },
        version -> {
          draft.put(version.mark());
          draft.note("application", version.application());
          draft.note("application version", version.version());
        });
  }

  /** For a table that is replaced: forgets every application's version, except for these keys'. */
  static void forgetVersions(Draft draft, List<RetryKey> except) {
    Set<String> kept =
        except.stream()
            .filter(RetryKey.AppVersion.class::isInstance)
            .map(key -> ((RetryKey.AppVersion) key).mark().name())
            .collect(Collectors.toSet());
    draft.base().streams().values().stream()
        .filter(mark -> RetryKey.AppVersion.isVersion(mark) && !kept.contains(mark.name()))
        .forEach(draft::drop);
  }
}
