package io.carbyne.core.index;

import io.carbyne.api.index.OutdatedIndexException;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.DerivedFile;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Defines and searches the indexes of one table. */
public final class TableIndexes {
  final Storage storage;
  final IndexProviders providers;
  final LookupCache cache;
  final Tasks tasks;

  /** The tasks search an index that has too many files for the planner. */
  public TableIndexes(Storage storage, IndexProviders providers, LookupCache cache, Tasks tasks) {
    this.storage = storage;
    this.providers = providers;
    this.cache = cache;
    this.tasks = tasks;
  }

  /**
   * Checks what a user wrote, and makes the definition of a new index from it.
   *
   * @param columns empty if the properties name them
   */
  public DataMap define(
      Snapshot snapshot,
      String name,
      String kind,
      List<String> columns,
      Map<String, String> properties,
      boolean deferred) {
    return IndexDefinitions.of(providers, snapshot, name, kind, columns, properties, deferred);
  }

  /** Parses the query of a {@code TEXT_MATCH}. */
  public Filter.Text parseText(Snapshot snapshot, String query) {
    return TextSearch.parse(providers, snapshot, query);
  }

  /** Prepares a search of some data files for the rows that pass a filter. */
  public IndexSearch search(Snapshot snapshot, Filter filter, List<CandidateFile> files) {
    return new IndexSearch(this, snapshot, filter, files);
  }

  /**
   * The files of an index that are undamaged, but were built under older rules and cannot be used.
   */
  public Set<DerivedFile> outdatedFiles(Snapshot snapshot, DataMap dataMap) {
    if (!dataMap.isIndex()) {
      return Set.of();
    }
    IndexSpec spec = IndexSpec.of(snapshot, dataMap);
    List<DerivedFile> files = snapshot.derived().filesOf(dataMap);
    List<Boolean> outdated = storage.mapInParallel(files, file -> isOutdated(spec, file));
    return IntStream.range(0, files.size())
        .filter(outdated::get)
        .mapToObj(files::get)
        .collect(Collectors.toSet());
  }

  private boolean isOutdated(IndexSpec spec, DerivedFile file) {
    try {
      cache.reader(storage, file, spec.create(providers.get(spec.kind())));
      return false;
    } catch (IOException | RuntimeException | LinkageError e) {
      // Damage and a missing provider are reported by the search or the check that meets them.
      return e instanceof OutdatedIndexException;
    }
  }
}
