package io.carbyne.hbase.client;

import static java.util.stream.Collectors.joining;

import io.carbyne.hbase.Audience;
import io.carbyne.hbase.Tag;
import io.carbyne.hbase.TagStoreException;
import io.carbyne.hbase.endpoint.Answer;
import io.carbyne.hbase.endpoint.Protocol;
import io.carbyne.hbase.endpoint.QueryRequest;
import io.carbyne.hbase.expression.Parser;
import io.carbyne.hbase.stored.Binary;
import io.carbyne.hbase.stored.Journal;
import io.carbyne.hbase.stored.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Table;

/** Reads an audience's count, pages of its ids, and a single user's tags. */
public final class Queries {
  public static final int MAX_PAGE = 1_000_000;

  private static final int SPARE_IDS = 16;
  private static final int MAX_TAGS_NAMED = 10;

  private final Store store;

  public Queries(Store store) {
    this.store = store;
  }

  public Optional<SortedSet<Tag>> tagsOf(long uid) throws IOException {
    int partition = store.partitioning().partitionOf(uid);
    Journal journal;
    // The journal is read first, because an entry leaves it only once the forward table has it.
    try (Table index = store.index()) {
      journal = Journal.of(index.get(Journal.request(partition)));
    }
    Optional<SortedSet<Tag>> tags = new ForwardTable(store).read(uid, journal);
    if (tags.isEmpty()) {
      // The answer is ignored. The call is made because it fails if the store was re-created and
      // now keeps the user under another key, or if access control has hidden the user.
      store.call(
          partition,
          Protocol.Method.ASK,
          new QueryRequest("any", List.of(partition), Long.MAX_VALUE, 1),
          QueryRequest::write);
    }
    return tags;
  }

  public long count(Audience audience) throws IOException {
    return ask(audience, Long.MIN_VALUE, QueryRequest.COUNT).stream()
        .mapToLong(Answer::count)
        .sum();
  }

  /** Returns the smallest ids that are at least {@code from}. */
  public long[] ids(Audience audience, long from, int limit) throws IOException {
    if (limit < 1 || limit > MAX_PAGE) {
      throw new TagStoreException(
          "A page cannot hold %s ids. Ask for 1 to %s.".formatted(limit, MAX_PAGE));
    }
    LongStream.Builder page = LongStream.builder();
    long next = from;
    for (int wanted = limit; wanted > 0; ) {
      // Ids are spread evenly, so asking each partition for slightly more than its share nearly
      // always fills the page.
      int share = (wanted + wanted / 4) / store.partitioning().count() + SPARE_IDS;
      List<Answer> answers = ask(audience, next, share);
      long completeUpTo =
          answers.stream()
              .filter(answer -> answer.ids().length == share)
              .mapToLong(answer -> answer.ids()[share - 1])
              .min()
              .orElse(Long.MAX_VALUE);
      long[] found =
          answers.stream()
              .flatMapToLong(answer -> LongStream.of(answer.ids()))
              .filter(uid -> uid <= completeUpTo)
              .sorted()
              .limit(wanted)
              .toArray();
      LongStream.of(found).forEach(page);
      wanted = completeUpTo == Long.MAX_VALUE ? 0 : wanted - found.length;
      next = completeUpTo + 1;
    }
    return page.build().toArray();
  }

  /**
   * Returns one answer for each partition. A region answers only for the partitions that it still
   * holds, and the others are asked for again. So a region's split or move neither drops a
   * partition nor counts it twice.
   */
  private List<Answer> ask(Audience audience, long from, int limit) throws IOException {
    List<Answer> answers = new ArrayList<>();
    SortedSet<Integer> open = new TreeSet<>(store.partitions());
    for (boolean again = false; !open.isEmpty(); again = true) {
      for (List<Answer> some :
          store.inParallel(
              byRegion(open, again),
              partitions ->
                  ask(new QueryRequest(audience.expression(), partitions, from, limit)))) {
        some.forEach(answer -> open.remove(answer.partition()));
        answers.addAll(some);
      }
    }
    if (from == Long.MIN_VALUE && !audience.allowsUnknownTags()) {
      requireKnownTags(audience, answers);
    }
    return answers;
  }

  private List<Answer> ask(QueryRequest query) throws IOException {
    byte[] reply =
        store.call(query.partitions().get(0), Protocol.Method.ASK, query, QueryRequest::write);
    return Binary.decode(reply, in -> Binary.readList(in, Answer::read));
  }

  private Collection<List<Integer>> byRegion(Set<Integer> partitions, boolean reload)
      throws IOException {
    Map<String, List<Integer>> groups = new HashMap<>();
    try (RegionLocator locator = store.connection().getRegionLocator(store.tables().index())) {
      for (int partition : partitions) {
        String region =
            locator.getRegionLocation(Keys.prefix(partition), reload).getRegion().getEncodedName();
        groups.computeIfAbsent(region, key -> new ArrayList<>()).add(partition);
      }
    }
    return groups.values();
  }

  private void requireKnownTags(Audience audience, List<Answer> answers) {
    List<Tag> tags = Parser.parse(audience.expression()).tags();
    BitSet known = new BitSet();
    answers.forEach(answer -> known.or(answer.known()));
    List<Tag> unknown =
        IntStream.range(0, tags.size()).filter(i -> !known.get(i)).mapToObj(tags::get).toList();
    if (!unknown.isEmpty()) {
      throw new TagStoreException(
          "No user of the store %s has the %s %s%s. Check the spelling and letter case, or allow unknown tags."
              .formatted(
                  store.tables().name(),
                  unknown.size() == 1 ? "tag" : "tags",
                  unknown.stream().limit(MAX_TAGS_NAMED).map(Tag::toString).collect(joining(", ")),
                  unknown.size() > MAX_TAGS_NAMED ? " and more" : ""));
    }
  }
}
