package io.carbyne.core.join;

import io.carbyne.core.connect.task.ResultLimit;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Narrows the inputs of a query's joins by each other's keys, from the cheapest to read onwards, so
 * that one table's filter reaches all that are joined to it, however far away. This is Yang, Zhao,
 * Yu and Koutris's predicate transfer. Keys are read from encoded pages, for a small part of what
 * the engine would spend on the rows that they rule out.
 */
public final class KeyTransfer {
  /** An engine spends as much on a row in a join as the scan does on this many values. */
  private static final double VALUES_PER_JOINED_ROW = 48;

  /** If every input has fewer rows, the joins take less time than narrowing them would. */
  private static final long MIN_ROWS_TO_NARROW = 50_000;

  /** Keys are read while the query is planned, so no pass may take much over a second. */
  private static final double MAX_VALUES_PER_CORE = 100_000_000;

  /** An unfiltered table seldom rules anything out, so it is tried only if it is much smaller. */
  private static final double UNFILTERED_TABLE_FACTOR = 8;

  private final Tasks tasks;
  private final ResultLimit limit;
  private final Map<Link, Double> sourceRowsAtLastUse = new LinkedHashMap<>();
  private final Map<JoinInput, JoinInput> lastNarrowedBy = new HashMap<>();

  /** A row of the target matters only if some row of the source has its key. */
  public record Link(JoinInput source, Field sourceKey, JoinInput target, Field targetKey) {}

  private KeyTransfer(Collection<Link> links, Tasks tasks) {
    this.limit = tasks.resultLimit();
    this.tasks = tasks;
    links.forEach(link -> sourceRowsAtLastUse.put(link, Double.POSITIVE_INFINITY));
  }

  /** Runs the transfer, which narrows the links' inputs in place. */
  public static void run(Collection<Link> links, Tasks tasks) {
    if (links.stream().anyMatch(link -> link.target.scan().maxRows() >= MIN_ROWS_TO_NARROW)) {
      KeyTransfer transfer = new KeyTransfer(links, tasks);
      for (List<Link> next = transfer.next(); !next.isEmpty(); next = transfer.next()) {
        transfer.follow(next);
      }
    }
  }

  /**
   * Among the links that may be worth following, returns those of the source that is cheapest to
   * read.
   */
  private List<Link> next() {
    List<Link> open = sourceRowsAtLastUse.keySet().stream().filter(this::mayPay).toList();
    return open.stream()
        .map(Link::source)
        .min(
            Comparator.comparingLong((JoinInput source) -> source.scan().maxRows())
                .thenComparingDouble(JoinInput::likelyRows))
        .map(source -> open.stream().filter(link -> link.source == source).toList())
        .orElse(List.of());
  }

  private boolean mayPay(Link link) {
    JoinInput source = link.source;
    JoinInput target = link.target;
    if (source.scan().maxRows() > MAX_VALUES_PER_CORE * tasks.parallelism()
        || source.work() > MAX_VALUES_PER_CORE * tasks.parallelism()
        || source.work() > VALUES_PER_JOINED_ROW * target.scan().maxRows()) {
      return false;
    }
    double keys = source.likelyRows();
    double rows = target.likelyRows();
    double before = Objects.requireNonNull(sourceRowsAtLastUse.get(link));
    if (2 * keys >= before
        || keys > KeyCollector.maxKeys(limit)
        || (Double.isFinite(before) && lastNarrowedBy.get(source) == target)
        || (source.isBarelyFiltered()
            && (UNFILTERED_TABLE_FACTOR * keys > rows
                || target.mayBeFilledBy(link.targetKey, keys)))) {
      return false;
    }
    // A key of the smaller table stands for many rows, and one of the larger for at most one.
    double spared = source.tableRows() < target.tableRows() ? rows : rows - 2 * keys;
    return source.work() < VALUES_PER_JOINED_ROW * spared;
  }

  private void follow(List<Link> links) {
    JoinInput source = links.get(0).source;
    links.forEach(link -> sourceRowsAtLastUse.put(link, source.likelyRows()));
    List<KeyCollector.Column> columns = links.stream().map(KeyTransfer::column).distinct().toList();
    List<CollectedKeys> found =
        new KeyCollector(columns).collect(source.scan(), source.work(), tasks, limit);
    for (int i = 0; !found.isEmpty() && i < links.size(); i++) {
      Link link = links.get(i);
      Filter filter = found.get(columns.indexOf(column(link))).toFilter(link.targetKey.id(), tasks);
      if (link.target.offer(link.targetKey, filter)) {
        lastNarrowedBy.put(link.target, source);
      }
    }
  }

  private static KeyCollector.Column column(Link link) {
    return new KeyCollector.Column(link.sourceKey, link.target.maxKeysToList(link.targetKey));
  }
}
