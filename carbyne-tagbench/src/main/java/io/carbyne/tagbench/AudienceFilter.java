package io.carbyne.tagbench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.hbase.expression.Expression;
import io.carbyne.hbase.expression.Parser;
import io.carbyne.hbase.stored.Keys;
import io.carbyne.hbase.stored.UserRow;
import java.util.Arrays;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.filter.FilterBase;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The fastest way to filter a scan of freshly loaded users: it searches the bytes of each tag list
 * in place, and stops at the first tag that decides the result.
 */
public final class AudienceFilter extends FilterBase {
  private final String expression;
  private final Predicate<Cell> test;

  AudienceFilter(String expression) {
    this.expression = expression;
    this.test = compile(Parser.parse(expression));
  }

  /** Deserializes the filter. HBase's servers call this method by reflection. */
  public static AudienceFilter parseFrom(byte[] bytes) {
    return new AudienceFilter(new String(bytes, UTF_8));
  }

  @Override
  public byte[] toByteArray() {
    return expression.getBytes(UTF_8);
  }

  @Override
  public ReturnCode filterCell(Cell cell) {
    return test.test(cell) ? ReturnCode.INCLUDE : ReturnCode.SKIP;
  }

  private static Predicate<Cell> compile(Expression expression) {
    if (expression instanceof Expression.Not not) {
      return compile(not.operand()).negate();
    } else if (expression instanceof Expression.Junction junction) {
      return junction.operands().stream()
          .map(AudienceFilter::compile)
          .reduce((left, right) -> junction.decisive() ? left.or(right) : left.and(right))
          .orElseThrow();
    }
    byte[] separator = {UserRow.SEPARATOR};
    byte[] wanted =
        Bytes.add(separator, Keys.bytesOf(((Expression.Has) expression).tag()), separator);
    return cell -> contains(cell, wanted);
  }

  private static boolean contains(Cell cell, byte[] wanted) {
    byte[] list = cell.getValueArray();
    int last = cell.getValueOffset() + cell.getValueLength() - wanted.length;
    for (int at = cell.getValueOffset(); at <= last; at++) {
      if (list[at] == UserRow.SEPARATOR
          && Arrays.equals(list, at, at + wanted.length, wanted, 0, wanted.length)) {
        return true;
      }
    }
    return false;
  }
}
