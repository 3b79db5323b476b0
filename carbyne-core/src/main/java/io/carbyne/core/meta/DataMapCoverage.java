package io.carbyne.core.meta;

/** The data files and rows that an index or a pre-aggregate covers, and the room that it takes. */
public record DataMapCoverage(long dataFiles, long rows, int derivedFiles, long bytes) {}
