package io.carbyne.core.txn;

import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.Tag;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Creates and drops the names that keep a table's versions through clean-up. */
public record Tags(Table table) {
  /** Every clean-up reads each tagged version, and every checkpoint lists the tags. */
  static final int MAX_TAGS = 10_000;

  private static final Predicate<String> NAME =
      Pattern.compile("[\\p{L}\\p{M}\\p{N}_.-]{1,255}").asMatchPredicate();
  private static final Predicate<String> NUMBER = Pattern.compile("-?\\p{Nd}+").asMatchPredicate();

  /** Tags a version. If the name is taken, that is an error unless {@code ifAbsent} is set. */
  public void create(String name, Snapshot version, boolean ifAbsent) {
    if (!NAME.test(name) || NUMBER.test(name)) {
      throw CarbyneException.invalid(
          "'%s' cannot name a tag. Use up to 255 letters, digits, dots, hyphens and underscores, and not a number alone, which would mean a version.",
          name);
    }
    String key = name.toLowerCase(Locale.ROOT);
    Transaction.run(
        table,
        table.snapshot(),
        transaction -> {
          Tag tag = new Tag(key, version.version(), Instant.now(), transaction.folder() + "/tag");
          table.saveAs(tag.path(), version);
          Snapshot after =
              transaction.commit(
                  "CREATE TAG",
                  draft -> {
                    if (isFree(key, draft.base(), ifAbsent)) {
                      new Segments(table).requireRestorable(version, draft.base());

                      draft.put(tag);
                      draft.note("tag", key);
                      draft.note("tagged version", version.version());
                    }
                  });
          if (!Optional.ofNullable(after.tags().get(key))
              .map(Tag::path)
              .equals(Optional.of(tag.path()))) {
            transaction.discard(transaction.folder());
          }
          return after;
        });
  }

  private boolean isFree(String key, Snapshot base, boolean ifAbsent) {
    Tag taken = base.tags().get(key);
    if (taken != null && !ifAbsent) {
      throw new CarbyneException(
          ErrorCode.ALREADY_EXISTS,
          "The tag %s already names version %s. Drop it first, or choose another name."
              .formatted(key, taken.version()));
    } else if (taken == null && base.tags().size() >= MAX_TAGS) {
      throw CarbyneException.invalid("A table can have %s tags. Drop some first.", MAX_TAGS);
    }
    return taken == null;
  }

  /** Drops a tag. The next clean-up may then delete its version. */
  public void drop(String name, boolean ifPresent) {
    table.commit(
        "DROP TAG",
        draft -> {
          Tag tag = draft.base().tags().get(name.toLowerCase(Locale.ROOT));
          if (tag != null) {
            draft.drop(tag);
            draft.note("tag", tag.name());
          } else if (!ifPresent) {
            throw new CarbyneException(
                ErrorCode.NOT_FOUND,
                "The table has no tag %s. Its table of tags lists those that it has."
                    .formatted(name));
          }
        });
  }
}
