package io.carbyne.core.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.FilterDerivation;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import java.util.List;
import java.util.UUID;

/**
 * Distinguishes a scan from any scan with other columns, conditions or limit. An engine saves the
 * fingerprint with its splits, and so can refuse to resume them under another query.
 */
public final class ScanFingerprint {
  private ScanFingerprint() {}

  /**
   * Savepoints hold the result, so it must stay the same in every release.
   *
   * @param conditions over the table's field ids. A scan must be able to decide each
   */
  public static UUID of(Schema table, Schema projection, List<Expr> conditions, long limit) {
    List<Integer> columns = projection.fields().stream().map(Field::id).toList();
    Filter filter = new FilterDerivation(table).requireAll(conditions);
    return UUID.nameUUIDFromBytes(List.of(columns, filter, limit).toString().getBytes(UTF_8));
  }
}
