package io.carbyne.core.meta;

/**
 * The versions that later commits must know of. Each is 0 until there is one.
 *
 * @param horizon the oldest version that can be read
 * @param update the newest update or merge
 * @param restore the newest restore
 * @param rearrangement the newest commit that moved rows to other files and changed none
 */
public record Milestones(long horizon, long update, long restore, long rearrangement) {}
