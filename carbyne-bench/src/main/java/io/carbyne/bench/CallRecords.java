package io.carbyne.bench;

import java.util.List;

/**
 * A Spark query that generates a month of calls in time order. Each value is a hash of its row's
 * number, so every store gets the same rows. Each phone number makes about 40 calls, however many
 * rows there are.
 */
record CallRecords(long rowCount) {
  static final String COLUMNS =
      "ts timestamp, caller string, callee string, cell int, app string, seconds int, up_bytes bigint,"
          + " down_bytes bigint, fee decimal(9,2), note string";

  static final int CELLS = 5_000;

  /** The first is the most used, and the last the least. */
  static final List<String> APPS =
      List.of("voice", "video", "chat", "web", "music", "maps", "mail", "games", "bank", "news");

  private static final int CALLS_PER_NUMBER = 40;
  private static final int CONTACTS = 12;
  private static final long FIRST_NUMBER = 13_000_000_000L;
  private static final long NUMBER_STEP = 173;
  private static final long START_MICROS = 1_767_225_600_000_000L;
  private static final long MONTH_MICROS = 30 * 86_400_000_000L;

  /** One call in this many has a fault code in its note, and a code comes up about ten times. */
  private static final int CALLS_PER_FAULT = 20;

  private static final List<String> EVENTS =
      List.of(
          "call ended by caller",
          "call ended by callee",
          "dropped call",
          "weak signal",
          "no answer",
          "handover done",
          "line busy",
          "通话正常结束");
  private static final List<String> PLACES =
      List.of(
          "at home",
          "near the harbour",
          "on the ring road",
          "at the airport",
          "in the old town",
          "on a train");

  /** Returns a subscriber's phone number. Any index is valid, since it wraps around. */
  String number(long index) {
    return Long.toString(FIRST_NUMBER + Math.floorMod(index, numberCount()) * NUMBER_STEP);
  }

  /** A word that about ten notes hold, and that is part of no other word. */
  String rareWord(long index) {
    return "f" + Math.floorMod(index, faultCount()) + "x";
  }

  private long numberCount() {
    return Math.max(1, rowCount / CALLS_PER_NUMBER);
  }

  private long faultCount() {
    return Math.max(1, rowCount / CALLS_PER_FAULT / 10);
  }

  /** The rows from {@code from} to before {@code to}. */
  String select(long from, long to) {
    String contact = "pmod(xxhash64(who, %s), %s)".formatted(draw(2, CONTACTS), numberCount());
    String note =
        "concat_ws(' ', %s, %s, if(%s = 0, concat('fault f', %s, 'x'), NULL))"
            .formatted(
                pick(draw(8, EVENTS.size()), EVENTS),
                pick(draw(9, PLACES.size()), PLACES),
                draw(10, CALLS_PER_FAULT),
                draw(11, faultCount()));
    return """
        SELECT timestamp_micros(%s + id * %sL) AS ts, %s AS caller, %s AS callee, CAST(%s AS int) AS cell,
          %s AS app, CAST(seconds AS int) AS seconds, seconds * %s AS up_bytes, seconds * %s AS down_bytes,
          CAST(seconds / 400 AS decimal(9,2)) AS fee, %s AS note
        FROM (SELECT id, %s AS who, least(%s, %s) AS seconds FROM range(%s, %s))"""
        .formatted(
            START_MICROS,
            MONTH_MICROS / rowCount,
            phone("who"),
            phone(contact),
            draw(3, CELLS),
            pick("least(%s, %s)".formatted(draw(4, APPS.size()), draw(5, APPS.size())), APPS),
            draw(6, 2_000),
            draw(7, 20_000),
            note,
            draw(1, numberCount()),
            draw(12, 900),
            draw(13, 900),
            from,
            to);
  }

  /** A small table to join: each cell's {@code cell}, {@code town} and {@code mast}. */
  static String selectCells() {
    return "SELECT CAST(id AS int) AS cell, concat('town ', id %% 80) AS town, concat('mast ', id) AS mast FROM range(%s)"
        .formatted(CELLS);
  }

  private static String phone(String index) {
    return "CAST(%s + %s * %s AS string)".formatted(FIRST_NUMBER, index, NUMBER_STEP);
  }

  private static String draw(int stream, long bound) {
    return "pmod(xxhash64(id, %s), %s)".formatted(stream, bound);
  }

  private static String pick(String index, List<String> choices) {
    return "elt(CAST(%s AS int) + 1, '%s')".formatted(index, String.join("', '", choices));
  }
}
