package io.carbyne.api.index;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** One index, as its provider builds and reads it. It is used by many threads at once. */
public interface Index {
  /**
   * Chooses the conditions that one search can answer together, or returns an empty list. The
   * offered conditions are joined by AND. Those that are not chosen are offered again, and the
   * results of the searches are intersected.
   */
  List<Condition> choose(List<Condition> offered);

  /** Writes one index file. The stream is buffered, and is closed by the caller. */
  void build(IndexSource source, OutputStream out) throws IOException;

  /** Opens what {@link #build} wrote. After any failure to read, the rows are scanned instead. */
  IndexReader open(IndexFile file) throws IOException;
}
