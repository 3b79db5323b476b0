package io.carbyne.hbase.expression;

import io.carbyne.hbase.Tag;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.roaringbitmap.FastAggregation;
import org.roaringbitmap.RoaringBitmap;

/**
 * A condition on a user's tags. Its result has two parts: the answer for a user with no tags, and
 * the set of users whose answer differs from that. So NOT costs nothing, and the bitmap of all
 * users is seldom read.
 */
public sealed interface Expression {
  boolean holdsWithoutTags();

  /**
   * Returns the users whose answer differs from {@link #holdsWithoutTags}. It modifies no bitmap,
   * and may return one of its inputs.
   */
  RoaringBitmap exceptions(Function<Tag, RoaringBitmap> users);

  Stream<Tag> mentions();

  default List<Tag> tags() {
    return mentions().distinct().toList();
  }

  static Expression all(List<Expression> operands) {
    return Junction.of(false, operands);
  }

  static Expression any(List<Expression> operands) {
    return Junction.of(true, operands);
  }

  /** True for the users who have a tag. */
  record Has(Tag tag) implements Expression {
    @Override
    public boolean holdsWithoutTags() {
      return false;
    }

    @Override
    public RoaringBitmap exceptions(Function<Tag, RoaringBitmap> users) {
      return users.apply(tag);
    }

    @Override
    public Stream<Tag> mentions() {
      return Stream.of(tag);
    }
  }

  /** True for the users for whom the operand is false. */
  record Not(Expression operand) implements Expression {
    @Override
    public boolean holdsWithoutTags() {
      return !operand.holdsWithoutTags();
    }

    @Override
    public RoaringBitmap exceptions(Function<Tag, RoaringBitmap> users) {
      return operand.exceptions(users);
    }

    @Override
    public Stream<Tag> mentions() {
      return operand.mentions();
    }
  }

  /**
   * AND or OR.
   *
   * @param decisive the answer that one operand can force: false for AND, and true for OR
   */
  record Junction(boolean decisive, List<Expression> operands, boolean holdsWithoutTags)
      implements Expression {
    private static Expression of(boolean decisive, List<Expression> operands) {
      boolean forced = operands.stream().anyMatch(each -> each.holdsWithoutTags() == decisive);
      return operands.size() == 1
          ? operands.get(0)
          : new Junction(decisive, operands, forced == decisive);
    }

    @Override
    public RoaringBitmap exceptions(Function<Tag, RoaringBitmap> users) {
      List<RoaringBitmap> forcing = new ArrayList<>();
      List<RoaringBitmap> neutral = new ArrayList<>();
      for (Expression operand : operands) {
        (operand.holdsWithoutTags() == decisive ? forcing : neutral).add(operand.exceptions(users));
      }
      if (forcing.isEmpty()) {
        return FastAggregation.or(neutral.iterator());
      }
      // A user's answer flips only if every forcing operand flips, and no neutral operand does.
      forcing.sort(Comparator.comparingLong(RoaringBitmap::getLongCardinality));
      RoaringBitmap turned = forcing.get(0);
      for (RoaringBitmap other : forcing.subList(1, forcing.size())) {
        turned = RoaringBitmap.and(turned, other);
      }
      for (RoaringBitmap other : neutral) {
        turned = RoaringBitmap.andNot(turned, other);
      }
      return turned;
    }

    @Override
    public Stream<Tag> mentions() {
      return operands.stream().flatMap(Expression::mentions);
    }
  }
}
