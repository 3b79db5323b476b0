package io.carbyne.core.meta;

/** Over how many rows a write sorts. */
public enum SortScope {
  NO_SORT,
  /** As many as fit in a task's memory. */
  BATCH_SORT,
  /** All of a task's, spilling to local disk. */
  LOCAL_SORT,
  /** The whole segment's. The engine gives each task a range of keys, and the task sorts it. */
  GLOBAL_SORT;

  public static SortScope parse(String text) {
    return Names.parse("SORT_SCOPE", text, SortScope.class);
  }
}
