package io.carbyne.core.index;

import io.carbyne.core.meta.DataFile;
import io.carbyne.core.meta.Segment;
import io.carbyne.format.file.RowRange;
import java.util.List;

/** A data file that statistics leave in doubt, and the rows of its blocklets that they do. */
public record CandidateFile(Segment segment, DataFile file, List<RowRange> blocklets) {}
