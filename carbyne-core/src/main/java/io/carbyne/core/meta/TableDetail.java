package io.carbyne.core.meta;

import java.util.Map;

/**
 * The totals of one version of a table.
 *
 * @param rows without the deleted ones
 * @param deletedRows those that its data files still hold
 * @param partitions 0 if the table is not partitioned
 * @param derivedBytes the size of its indexes and pre-aggregates
 * @param coverage for each of those by name, the share of the stored rows that it covers
 */
public record TableDetail(
    long rows,
    long deletedRows,
    long bytes,
    long files,
    long segments,
    long partitions,
    long derivedBytes,
    Map<String, Double> coverage) {}
