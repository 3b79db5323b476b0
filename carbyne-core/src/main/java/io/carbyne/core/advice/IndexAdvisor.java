package io.carbyne.core.advice;

import io.carbyne.core.meta.DataMap;
import io.carbyne.core.plan.Advice;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the index that would spare a scan the most work. */
record IndexAdvisor(ScanProfile scan) {
  /**
   * Fetching one row that an index found costs about as much as scanning so many. A lookup index
   * gives up beyond that share.
   */
  static final int ROWS_PER_FETCH = 64;

  /** The same where the scan would have to search every row's array or map. */
  private static final int NESTED_ROWS_PER_FETCH = 4;

  private record Candidate(String kind, List<Condition> conditions, int rowsPerFetch) {
    List<Field> columns() {
      return conditions.stream()
          .flatMap(condition -> condition.columns().stream())
          .distinct()
          .toList();
    }
  }

  /**
   * Text comes first, since splitting every row into words dwarfs all other work, and bitmaps last,
   * since they are the largest.
   */
  Optional<Advice> advise() {
    return best(text()).or(() -> best(lookups())).or(() -> best(bitmaps()));
  }

  private Stream<Candidate> text() {
    return conditionsOf(Filter.Text.class::isInstance).stream()
        .map(condition -> new Candidate("lucene", List.of(condition), 0));
  }

  private Stream<Candidate> lookups() {
    return conditionsOf(Condition::boundsValues).stream()
        .map(condition -> new Candidate("lookup", List.of(condition), ROWS_PER_FETCH));
  }

  /** One bitmap index combines conditions of which none is selective enough alone. */
  private Stream<Candidate> bitmaps() {
    List<Condition> conditions =
        conditionsOf(IndexAdvisor::suitsBitmaps).stream()
            .filter(
                condition ->
                    condition.columns().stream()
                        .flatMap(column -> column.type().children().stream())
                        .noneMatch(child -> child.type().isNested()))
            .toList();
    boolean nested =
        conditions.stream()
            .flatMap(condition -> condition.columns().stream())
            .anyMatch(column -> column.type().isNested());
    return conditions.isEmpty()
        ? Stream.empty()
        : Stream.of(
            new Candidate("bitmap", conditions, nested ? NESTED_ROWS_PER_FETCH : ROWS_PER_FETCH));
  }

  private static boolean suitsBitmaps(Filter test) {
    return Condition.listsValues(test)
        || test instanceof Filter.IsNull
        || test instanceof Filter.Contains
        || (test instanceof Filter.AtKey entry && Condition.listsValues(entry.test()));
  }

  private List<Condition> conditionsOf(Predicate<Filter> kind) {
    return scan.conditions.stream()
        .flatMap(condition -> condition.only(kind).stream())
        .filter(
            condition ->
                condition.columns().stream()
                    .noneMatch(column -> column.type().kind() == Kind.STRUCT))
        .toList();
  }

  private Optional<Advice> best(Stream<Candidate> candidates) {
    return candidates
        .flatMap(candidate -> judge(candidate).stream())
        .min(Comparator.comparingLong(Advice::rowsAfter));
  }

  private Optional<Advice> judge(Candidate candidate) {
    double rowsLeft = scan.rowsLeftBy(candidate.conditions());
    if (rowsLeft * candidate.rowsPerFetch() * Advisor.MIN_GAIN > scan.rowsRead) {
      return Optional.empty();
    }
    List<Integer> ids = candidate.columns().stream().map(Field::id).toList();
    Optional<DataMap> existing =
        scan.snapshot.derived().dataMaps().stream()
            .filter(
                index ->
                    index.kind().equals(candidate.kind()) && index.columnIds().containsAll(ids))
            .findFirst();
    if (existing.isPresent()) {
      return scan.refresh(existing.get(), scan.rowsRead, rowsLeft);
    }
    return Optional.of(
            ScanProfile.advice(
                new Advice.NewIndex(candidate.kind(), candidate.columns()),
                scan.rowsRead,
                rowsLeft,
                "The filter on %s keeps about %s of the rows that are read, and an index would find just those. Each write would also build the index."
                    .formatted(
                        Condition.names(candidate.columns()),
                        ScanProfile.percent(rowsLeft / scan.rowsRead))))
        .filter(advice -> scan.hasRoomForDataMap());
  }
}
