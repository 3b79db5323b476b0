package io.carbyne.core.meta;

/** What a clean-up deleted, or would delete. The files and bytes leave out those of the log. */
public record CleanResult(long horizon, int segments, long files, long bytes, long logEntries) {}
