package io.carbyne.sdk;

import io.carbyne.core.connect.Planner;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.TextMatch;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.util.List;
import java.util.OptionalLong;

/** The rows of one snapshot. */
public record TableVersion(TableHandle table, Snapshot snapshot) implements RowSource {
  private static final Planner PLANNER = new Planner(Tasks.IN_THREAD);

  @Override
  public Schema schema() {
    return snapshot.definition().schema();
  }

  @Override
  public TextMatch parseTextMatch(String query) {
    return table.parseTextMatch(snapshot, query);
  }

  @Override
  public BatchReader read(Schema projection, List<Expr> conditions, long limit) {
    ScanNode scan = table.scan(snapshot).select(projection).where(conditions);
    return PLANNER.read(PLANNER.limit(scan, limit));
  }

  @Override
  public OptionalLong quickCount(List<Expr> conditions) {
    return PLANNER.countIfQuick(table.scan(snapshot).where(conditions));
  }
}
