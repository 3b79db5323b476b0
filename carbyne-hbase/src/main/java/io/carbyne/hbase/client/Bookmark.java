package io.carbyne.hbase.client;

import io.carbyne.hbase.TagStoreException;
import io.carbyne.hbase.stored.Binary;
import io.carbyne.hbase.stored.Keys;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;

/**
 * Records which table the store follows, and how far it has been synced.
 *
 * @param generation how many syncs have begun
 * @param columns a fingerprint of the columns that make tags, which changes whenever a row's tags
 *     could
 * @param reflected the version of the last sync that ended, or {@link #NOTHING}
 * @param target the version of the last sync that began; users may be at any version up to it
 * @param targetCommit the commit id of the target version, which distinguishes it from the same
 *     version number in a copy of the table
 */
public record Bookmark(
    long generation,
    String tableId,
    String columns,
    long reflected,
    long target,
    String targetCommit) {
  public static final long NOTHING = -1;

  private static final Bookmark NEVER_SYNCED = new Bookmark(0, "", "", NOTHING, NOTHING, "");

  public static Bookmark of(Store store) throws IOException {
    try (Table index = store.index()) {
      Result row = index.get(new Get(Keys.bookmarkRow()));
      return row.isEmpty() ? NEVER_SYNCED : Binary.decode(row.value(), Bookmark::read);
    }
  }

  public Bookmark reached() {
    return new Bookmark(generation, tableId, columns, target, target, targetCommit);
  }

  /** Replaces this bookmark by compare-and-set. It fails if another sync has replaced it first. */
  public void replaceWith(Bookmark next, Store store) throws IOException {
    Put put =
        new Put(Keys.bookmarkRow())
            .addColumn(Keys.family(), Keys.onlyColumn(), Binary.encode(next, Bookmark::write));
    CheckAndMutate.Builder check = CheckAndMutate.newBuilder(Keys.bookmarkRow());
    check =
        equals(NEVER_SYNCED)
            ? check.ifNotExists(Keys.family(), Keys.onlyColumn())
            : check.ifEquals(
                Keys.family(), Keys.onlyColumn(), Binary.encode(this, Bookmark::write));
    try (Table index = store.index()) {
      // If a reply is lost, the client retries, and the retry finds the value that it already
      // wrote.
      if (!index.checkAndMutate(check.build(put)).isSuccess() && !of(store).equals(next)) {
        throw overtaken(store);
      }
    }
  }

  static TagStoreException overtaken(Store store) {
    return new TagStoreException(
        "Another sync of the store %s has begun, and does this one's work. Run one at a time."
            .formatted(store.tables().name()));
  }

  private void write(DataOutputStream out) throws IOException {
    out.writeLong(generation);
    out.writeUTF(tableId);
    out.writeUTF(columns);
    out.writeLong(reflected);
    out.writeLong(target);
    out.writeUTF(targetCommit);
  }

  private static Bookmark read(DataInputStream in) throws IOException {
    return new Bookmark(
        in.readLong(), in.readUTF(), in.readUTF(), in.readLong(), in.readLong(), in.readUTF());
  }
}
