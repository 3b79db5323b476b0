package io.carbyne.core.index;

import static java.util.Objects.requireNonNull;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Index;
import io.carbyne.core.datamap.Coverage;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DerivedData.Place;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.file.RowRange;
import io.carbyne.format.filter.Filter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Searches one index for one scan, and records what it did for EXPLAIN. */
final class IndexSearcher {
  private static final System.Logger LOG = System.getLogger(IndexSearcher.class.getName());

  /** More index files than this are searched in tasks, even though tasks have no shared cache. */
  private static final int MAX_ON_DRIVER = 128;

  private final TableIndexes table;
  private final DataMap dataMap;
  private final IndexSpec spec;
  private final Coverage coverage;
  private final List<CandidateFile> files;
  private final RowBudget budget;
  private final Set<String> reasons = new LinkedHashSet<>();
  private final Map<Integer, RoaringBitmap> left = new HashMap<>();
  private final BitSet uncovered = new BitSet();

  IndexSearcher(
      TableIndexes table,
      Snapshot snapshot,
      DataMap dataMap,
      List<CandidateFile> files,
      RowBudget budget) {
    this.budget = budget;
    this.table = table;
    this.dataMap = dataMap;
    this.spec = IndexSpec.of(snapshot, dataMap);
    this.coverage = new Coverage(snapshot, dataMap);
    this.files = files;
  }

  /** Narrows each file's result, using the parts of a conjunction that this index can answer. */
  void narrow(List<Filter> parts, IndexResult[] found) {
    List<IndexPredicate> predicates =
        new ArrayList<>(IndexPredicates.of(parts, dataMap.columnIds()));
    BitSet answered = new BitSet();
    for (List<IndexPredicate> chosen = choose(predicates);
        !chosen.isEmpty();
        chosen = choose(predicates)) {
      predicates.removeAll(chosen);
      search(chosen, found, answered);
    }
    answered.stream()
        .forEach(
            file ->
                left.merge(
                    file,
                    requireNonNull(found[file].rows()),
                    (some, more) -> RoaringBitmap.or(some, more)));
  }

  private List<IndexPredicate> choose(List<IndexPredicate> predicates) {
    if (predicates.isEmpty()) {
      return List.of();
    }
    try {
      Index index = index();
      List<Condition> taken =
          index.choose(
              predicates.stream()
                  .filter(predicate -> !predicate.inverted())
                  .map(IndexPredicate::condition)
                  .toList());
      if (!taken.isEmpty()) {
        return predicates.stream()
            .filter(predicate -> !predicate.inverted() && taken.contains(predicate.condition()))
            .toList();
      }
      return predicates.stream()
          .filter(
              predicate ->
                  predicate.inverted() && !index.choose(List.of(predicate.condition())).isEmpty())
          .limit(1)
          .toList();
    } catch (RuntimeException | LinkageError e) {
      warn(
          "The %s cannot be used, so its rows are scanned. %s"
              .formatted(dataMap, e instanceof CarbyneException ? e.getMessage() : e));
      return List.of();
    }
  }

  private Index index() {
    return spec.create(table.providers.get(spec.kind()));
  }

  private void search(List<IndexPredicate> chosen, IndexResult[] found, BitSet answered) {
    Set<Filter> satisfied =
        chosen.stream()
            .flatMap(predicate -> predicate.satisfied().stream())
            .collect(Collectors.toSet());
    boolean inverted = chosen.get(0).inverted();
    Map<Integer, Place> places =
        placesInDoubt(
            chosen.stream()
                .flatMap(predicate -> predicate.parts().stream())
                .collect(Collectors.toSet()),
            found);
    List<DerivedFile> asked = places.values().stream().map(Place::file).distinct().toList();
    List<IndexQuery.Reply> replies =
        ask(
            new IndexQuery(
                table.storage,
                dataMap.name(),
                spec,
                chosen.stream().map(IndexPredicate::condition).distinct().toList()),
            asked);
    Map<DerivedFile, IndexQuery.Reply> byFile = new HashMap<>();
    for (int i = 0; i < asked.size(); i++) {
      IndexQuery.Reply reply = replies.get(i);
      byFile.put(asked.get(i), reply);
      if (reply.needsRebuild()) {
        warn(reply.reason());
      } else if (reply.rows() == null) {
        reasons.add(reply.reason());
      }
    }
    places.forEach(
        (file, place) -> {
          IndexQuery.Reply reply = requireNonNull(byFile.get(place.file()));
          RoaringBitmap all = reply.rows();
          // An inexact result may hold false positives, so it cannot be inverted.
          if (all != null && (reply.exact() || !inverted)) {
            RoaringBitmap rows = rowsAt(place, all, inverted);
            Filter rest = found[file].rest();
            if (reply.exact()) {
              rest =
                  Filter.and(
                      IndexSearch.partsOf(rest).stream()
                          .filter(part -> !satisfied.contains(part))
                          .toList());
            }
            found[file] = new IndexResult(found[file].rows(), rest).within(rows);
            answered.set(file);
          }
        });
  }

  private Map<Integer, Place> placesInDoubt(Set<Filter> parts, IndexResult[] found) {
    Map<Integer, Place> places = new LinkedHashMap<>();
    boolean needed = false;
    for (int i = 0; i < found.length; i++) {
      if (!found[i].isEmpty()
          && IndexSearch.partsOf(found[i].rest()).stream().anyMatch(parts::contains)) {
        needed = true;
        Place place = coverage.find(files.get(i).segment().id(), files.get(i).file().number());
        if (place == null) {
          uncovered.set(i);
        } else {
          places.put(i, place);
        }
      }
    }
    if (!needed) {
      reasons.add("another index has answered");
    }
    return places;
  }

  private List<IndexQuery.Reply> ask(IndexQuery query, List<DerivedFile> asked) {
    if (asked.size() > MAX_ON_DRIVER) {
      int tasks = Math.min(asked.size(), 2 * table.tasks.parallelism());
      List<ArrayList<DerivedFile>> shares =
          IntStream.range(0, tasks)
              .mapToObj(
                  task ->
                      new ArrayList<>(
                          asked.subList(
                              asked.size() * task / tasks, asked.size() * (task + 1) / tasks)))
              .toList();
      long allowance = budget.bytesLeft() / tasks;
      return table.tasks.map(shares, share -> askAll(query, share, allowance)).stream()
          .flatMap(List::stream)
          .map(budget::admit)
          .toList();
    }
    Index index = index();
    return table.storage.mapInParallel(
        asked, file -> budget.admit(query.ask(file, index, table.cache)));
  }

  @SuppressWarnings("NonApiType") // A task's result must be serializable.
  private static ArrayList<IndexQuery.Reply> askAll(
      IndexQuery query, List<DerivedFile> share, long allowance) {
    RowBudget budget = new RowBudget(allowance);
    LookupCache cache = new LookupCache(16 << 20);
    Index index = query.spec().create(new IndexProviders().get(query.spec().kind()));
    return share.stream()
        .map(file -> budget.admit(query.ask(file, index, cache)))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** One data file's share of an index file's rows, numbered from 0. */
  private static RoaringBitmap rowsAt(Place place, RoaringBitmap all, boolean inverted) {
    long count = place.source().rows();
    RoaringBitmap rows =
        all.intersects(place.firstRow(), place.firstRow() + count)
            ? RoaringBitmap.addOffset(
                all.selectRange(place.firstRow(), place.firstRow() + count), -place.firstRow())
            : new RoaringBitmap();
    if (inverted) {
      rows.flip(0, count);
    }
    return rows;
  }

  void note(String reason) {
    reasons.add(reason);
  }

  private void warn(String message) {
    if (reasons.add(message)) {
      LOG.log(System.Logger.Level.WARNING, message);
    }
  }

  IndexUse report() {
    List<String> why = new ArrayList<>(reasons);
    if (!uncovered.isEmpty()) {
      why.add(
          "it does not cover %s of the %s files to read"
              .formatted(uncovered.cardinality(), files.size()));
    }
    if (left.isEmpty()) {
      return new IndexUse(
          dataMap.name(),
          why.isEmpty() ? "it answers none of the filter's conditions" : String.join("; ", why),
          null,
          null);
    }
    return new IndexUse(dataMap.name(), String.join("; ", why), extent(Map.of()), extent(left));
  }

  private IndexUse.Extent extent(Map<Integer, RoaringBitmap> narrowed) {
    long fileCount = 0;
    long blocklets = 0;
    long rows = 0;
    for (int i = 0; i < files.size(); i++) {
      RoaringBitmap kept = narrowed.get(i);
      long before = rows;
      for (RowRange blocklet : files.get(i).blocklets()) {
        long count =
            kept == null ? blocklet.size() : kept.rangeCardinality(blocklet.from(), blocklet.to());
        blocklets += Long.signum(count);
        rows += count;
      }
      fileCount += Long.signum(rows - before);
    }
    return new IndexUse.Extent(fileCount, blocklets, rows);
  }
}
