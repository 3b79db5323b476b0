package io.carbyne.core.connect;

import io.carbyne.core.advice.Advisor;
import io.carbyne.core.meta.DataMap;
import io.carbyne.core.plan.Advice;
import io.carbyne.core.plan.LeafNode;
import java.time.ZoneId;
import java.util.List;

/**
 * Says what would make one leaf of an optimized plan read less. It reads samples of the table in
 * the calling thread, and changes nothing.
 */
public final class ScanAdvisor {
  private final Advisor advisor;

  /** The leaf must read a snapshot, and not a table's changes. */
  public ScanAdvisor(LeafNode leaf) {
    this.advisor = new Advisor(leaf);
  }

  /** Alternatives, the best first. The engine truncates timestamps in the given zone. */
  public List<Advice> advise(ZoneId zone) {
    return advisor.advise(zone);
  }

  /**
   * Whether a pre-aggregate, as the engine has defined it from the advice, would answer the leaf.
   */
  public boolean isAnsweredBy(DataMap view) {
    return advisor.isAnsweredBy(view);
  }

  /** How many rows the leaf looks at now. */
  public long rowsRead() {
    return advisor.rowsRead();
  }

  /** Says why there is no advice, as the end of a sentence. */
  public String whyNothingHelps() {
    return advisor.whyNothingHelps();
  }
}
