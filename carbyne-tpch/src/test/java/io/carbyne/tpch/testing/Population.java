package io.carbyne.tpch.testing;

import java.io.Serializable;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Users with skewed tags, for races of audiences. Each user is a function of its row's number, so
 * every store gets the same ones, in any order and from any thread.
 */
public record Population(long userCount, int tagCount) implements Serializable {
  private static final long FIRST_ID = 4_000_000_000L;
  private static final int ID_STEP = 50;
  private static final int MIN_DRAWS = 2;
  private static final int MAX_DRAWS = 14;
  private static final int MIN_TAGS = 100;

  /**
   * One user.
   *
   * @param gender {@code m} or {@code f}
   * @param marital {@code single}, {@code married} or {@code divorced}
   * @param tags their ranks, ascending and distinct
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record User(long id, String gender, String marital, int[] tags) {}

  /** The users of a gender and a marital state who have either of two tags, and lack a third. */
  public record Broad(String gender, String marital, String either, String or, String without) {}

  /** The users of a gender who have both of two tags: some hundreds in ten million. */
  public record Narrow(String gender, String common, String rare) {}

  public Population {
    if (userCount < 1 || tagCount < MIN_TAGS) {
      throw new IllegalArgumentException(
          "A population needs a user, and " + MIN_TAGS + " tags or more.");
    }
  }

  /** Tags follow Zipf's law. Of 1,000, half the users have rank 0, and one in 900 the last. */
  public static String tagName(int rank) {
    return "tag" + rank;
  }

  /** Ids ascend with the row, with gaps, and pass 2^32 after about six million rows. */
  public User user(long row) {
    SplittableRandom random = new SplittableRandom(row);
    long id = FIRST_ID + row * ID_STEP + random.nextInt(ID_STEP);
    String gender = gender(random);
    String marital = marital(random);
    int[] tags = new int[random.nextInt(MIN_DRAWS, MAX_DRAWS + 1)];
    double span = Math.log(tagCount + 1.0);
    for (int i = 0; i < tags.length; i++) {
      tags[i] = Math.min(tagCount, (int) Math.exp(span * random.nextDouble())) - 1;
    }
    Arrays.sort(tags);
    int count = 1;
    for (int i = 1; i < tags.length; i++) {
      if (tags[i] != tags[count - 1]) {
        tags[count++] = tags[i];
      }
    }
    return new User(id, gender, marital, Arrays.copyOf(tags, count));
  }

  /** An audience defined by five conditions, which differs in each round. */
  public Broad broad(int round) {
    SplittableRandom random = new SplittableRandom(-1L - 2L * round);
    return new Broad(
        gender(random), marital(random), tag(random, 1, 3), tag(random, 3, 20), tag(random, 0, 1));
  }

  /** A small audience, which differs in each round. */
  public Narrow narrow(int round) {
    SplittableRandom random = new SplittableRandom(-2L - 2L * round);
    return new Narrow(gender(random), tag(random, 2, 6), tag(random, 20, 60));
  }

  /** A random tag whose rank lies between two percentages of all ranks. */
  private String tag(SplittableRandom random, int from, int to) {
    return tagName(random.nextInt(tagCount * from / 100, tagCount * to / 100));
  }

  private static String gender(SplittableRandom random) {
    return random.nextBoolean() ? "m" : "f";
  }

  private static String marital(SplittableRandom random) {
    int draw = random.nextInt(10);
    return draw < 4 ? "single" : draw < 9 ? "married" : "divorced";
  }
}
