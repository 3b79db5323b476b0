package io.carbyne.core.meta;

/**
 * The versions that later commits must know of. Each is 0 until there is one.
 *
 * @param horizon the oldest version that can be read
 * @param update the newest update or merge
 * @param restore the newest restore
 * @param rearrangement the newest commit that moved rows to other files and changed none
 * @param firstNested the first version whose log entry lies in a nested folder
 * @param forgetting the newest commit that took a segment off the list before it was cleaned
 * @param dropTime when the table was dropped, in milliseconds since 1970, or 0 if it is not
 */
public record Milestones(
    long horizon,
    long update,
    long restore,
    long rearrangement,
    long firstNested,
    Reaches reaches,
    long forgetting,
    long dropTime) {
  /**
   * Whether a version's log entry lies in a nested folder. This is known up to the next version.
   */
  public boolean isNested(long version) {
    return firstNested > 0 && version >= firstNested;
  }
}
