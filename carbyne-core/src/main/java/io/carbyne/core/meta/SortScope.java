package io.carbyne.core.meta;

/** Over how many rows a write sorts. */
public enum SortScope {
  NO_SORT,
  /** Sorts as many rows at a time as fit in a task's memory. */
  BATCH_SORT,
  /** Sorts all of a task's rows, spilling to local disk. */
  LOCAL_SORT,
  /** Sorts the whole segment. The engine gives each task a range of keys, and the task sorts it. */
  GLOBAL_SORT;

  public static SortScope parse(String text) {
    return Names.parse("SORT_SCOPE", text, SortScope.class);
  }
}
