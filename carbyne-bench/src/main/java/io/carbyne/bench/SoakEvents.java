package io.carbyne.bench;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A database's endless changes to a fixed set of accounts, as Debezium's events, and the rows that
 * they leave.
 */
final class SoakEvents {
  static final String COLUMNS = "id bigint, version bigint, balance bigint, owner string";

  /** One event in this many is a delete. */
  private static final int DELETE_EVERY = 10;

  private static final long ABSENT = -1;

  private final SplittableRandom random = new SplittableRandom(1);

  /** By id, the number of the event that last wrote the account. */
  private final long[] versions;

  private long count;

  SoakEvents(int accounts) {
    versions = new long[accounts];
    Arrays.fill(versions, ABSENT);
  }

  long count() {
    return count;
  }

  String next() {
    int id = random.nextInt(versions.length);
    long version = count++;
    String row =
        "{\"id\":%s,\"version\":%s,\"balance\":%s,\"owner\":\"%s\"}"
            .formatted(id, version, balance(version), owner(version));
    boolean deletes = random.nextInt(DELETE_EVERY) == 0;
    versions[id] = deletes ? ABSENT : version;
    return deletes
        ? "{\"op\":\"d\",\"before\":" + row + ",\"after\":null}"
        : "{\"op\":\"u\",\"before\":null,\"after\":" + row + "}";
  }

  private static long balance(long version) {
    return new SplittableRandom(version).nextLong(1_000_000);
  }

  private static String owner(long version) {
    return "owner-" + version % 5000;
  }

  /** The rows that the events so far leave, by ascending id. */
  List<List<Object>> rows() {
    return IntStream.range(0, versions.length)
        .filter(id -> versions[id] != ABSENT)
        .mapToObj(
            id ->
                List.<Object>of(
                    (long) id, versions[id], balance(versions[id]), owner(versions[id])))
        .toList();
  }
}
