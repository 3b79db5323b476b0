package io.carbyne.hbase.stored;

import io.carbyne.hbase.Tag;
import io.carbyne.hbase.TagStoreException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.WritableUtils;

/** A change to one user's tags. Removals are applied before additions. */
public record Change(long uid, Kind kind, List<Tag> removed, List<Tag> added) {
  /**
   * HBase refuses cells over 10 MB, and a change that it refuses would stay in the journal for
   * ever.
   */
  private static final int MAX_CHARACTERS = 1_000_000;

  /** The kinds of change. Each is stored as a single letter. */
  public enum Kind {
    /** Adds and removes some tags, and keeps the user's others. */
    UPDATE('U'),
    /** Replaces all the user's tags. */
    REPLACE('R'),
    /** Like {@link #REPLACE}, for a user who is known not to be in the store. */
    INSERT('I'),
    DELETE('D');

    private static final List<Kind> ALL = List.of(values());

    private final char letter;

    Kind(char letter) {
      this.letter = letter;
    }

    private static Kind of(byte letter) throws IOException {
      for (Kind kind : ALL) {
        if (kind.letter == letter) {
          return kind;
        }
      }
      throw new IOException("A change in the tag store is damaged: its kind is " + letter);
    }
  }

  public static Change update(long uid, Collection<Tag> added, Collection<Tag> removed) {
    return new Change(uid, Kind.UPDATE, checked(uid, removed), checked(uid, added));
  }

  public static Change replace(long uid, Collection<Tag> tags) {
    return new Change(uid, Kind.REPLACE, List.of(), checked(uid, tags));
  }

  private static List<Tag> checked(long uid, Collection<Tag> tags) {
    long characters = 0;
    for (Tag tag : tags) {
      characters += Math.max(1, tag.length());
    }
    if (characters > MAX_CHARACTERS) {
      throw new TagStoreException(
          "The tags of user %s have %s characters, past the limit of %s. Give fewer."
              .formatted(uid, characters, MAX_CHARACTERS));
    }
    return List.copyOf(tags);
  }

  public static Change delete(long uid) {
    return new Change(uid, Kind.DELETE, List.of(), List.of());
  }

  /**
   * Returns this change as an insert, for a user who is not in the store and so has no tags to
   * remove.
   */
  public Change forNewUser() {
    return new Change(uid, Kind.INSERT, List.of(), added);
  }

  /** Whether the user first loses every tag. */
  public boolean clears() {
    return kind == Kind.REPLACE || kind == Kind.DELETE;
  }

  /** Whether the change adds the user to the store if the user is absent. */
  public boolean creates() {
    return kind == Kind.UPDATE ? !added.isEmpty() : kind != Kind.DELETE;
  }

  /** Writes each distinct tag once, followed by the changes, which refer to the tags by number. */
  public static void writeAll(List<Change> changes, DataOutputStream out) throws IOException {
    Map<Tag, Integer> numbers = new LinkedHashMap<>();
    Binary.Encoder<Tag> byNumber =
        (tag, to) ->
            WritableUtils.writeVInt(to, numbers.computeIfAbsent(tag, key -> numbers.size()));
    byte[] body =
        Binary.encode(
            changes, (all, to) -> Binary.writeList(all, to, (one, at) -> one.write(at, byNumber)));
    Binary.writeList(numbers.keySet(), out, (tag, to) -> Binary.writeBytes(Keys.bytesOf(tag), to));
    out.write(body);
  }

  private void write(DataOutputStream out, Binary.Encoder<Tag> tags) throws IOException {
    out.writeLong(uid);
    out.writeByte(kind.letter);
    Binary.writeList(removed, out, tags);

    Binary.writeList(added, out, tags);
  }

  public static List<Change> readAll(DataInputStream in) throws IOException {
    List<Tag> tags = Binary.readList(in, from -> Keys.tagOf(Binary.readBytes(from)));
    Binary.Decoder<Tag> byNumber = from -> tags.get(WritableUtils.readVInt(from));
    return Binary.readList(
        in,
        from ->
            new Change(
                from.readLong(),
                Kind.of(from.readByte()),
                Binary.readList(from, byNumber),
                Binary.readList(from, byNumber)));
  }
}
