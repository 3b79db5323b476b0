package io.carbyne.core.meta;

import java.util.List;

/**
 * What a repair of a table's log did, or would do.
 *
 * @param version the version whose rows the table has afterwards
 * @param recovered the versions whose entries were put back from a copy, with nothing lost
 * @param lost a description of each commit that is lost
 * @param setAside where the log files are that were taken out of use, or empty if there are none
 * @param writes the folders of the writes that began at the last whole version or later, which hold
 *     any lost rows
 */
public record RepairResult(
    long version, List<Long> recovered, List<String> lost, String setAside, List<String> writes) {}
