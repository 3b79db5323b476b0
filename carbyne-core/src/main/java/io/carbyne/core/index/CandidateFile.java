package io.carbyne.core.index;

import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.format.file.RowRange;
import java.util.List;

/**
 * A data file for which statistics cannot decide the filter, and the row ranges of its undecided
 * blocklets.
 */
public record CandidateFile(Segment segment, DataFile file, List<RowRange> blocklets) {}
