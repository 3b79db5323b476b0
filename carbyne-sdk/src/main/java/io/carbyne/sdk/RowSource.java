package io.carbyne.sdk;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.TextMatch;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.util.List;
import java.util.OptionalLong;

/** What a scan reads: a version of a table, or a file. */
public interface RowSource {
  Schema schema();

  TextMatch parseTextMatch(String query);

  /** Reads the rows that meet conditions over field ids. It may return more rows than the limit. */
  BatchReader read(Schema projection, List<Expr> conditions, long limit);

  /** The number of rows that meet some conditions, if counting them takes little reading. */
  default OptionalLong quickCount(List<Expr> conditions) {
    return OptionalLong.empty();
  }
}
