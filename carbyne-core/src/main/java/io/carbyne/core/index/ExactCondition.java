package io.carbyne.core.index;

import io.carbyne.api.index.Condition;
import io.carbyne.api.index.Key;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Translates a filter to the condition on an index's columns that is true for exactly the same
 * rows. Ranges and text searches give none here, since {@link IndexPredicates} handles those.
 *
 * @param columnIds the fields of the index, in its order
 */
record ExactCondition(List<Integer> columnIds) implements Filter.Visitor<Optional<Condition>> {
  @Override
  public Optional<Condition> isNull(Filter.IsNull test) {
    return position(test.columnId())
        .map(column -> negatedIf(test.negated(), new Condition.IsNull(column)));
  }

  @Override
  public Optional<Condition> compare(Filter.Compare test) {
    Operator operator = test.operator();
    return operator == Operator.EQUAL || operator == Operator.NOT_EQUAL
        ? oneOf(test.columnId(), List.of(test.value()), operator == Operator.NOT_EQUAL)
        : Optional.empty();
  }

  @Override
  public Optional<Condition> in(Filter.In test) {
    return oneOf(test.columnId(), test.values(), test.negated());
  }

  @Override
  public Optional<Condition> contains(Filter.Contains test) {
    return oneOf(test.listId(), test.members().values(), test.negated());
  }

  @Override
  public Optional<Condition> atKey(Filter.AtKey entry) {
    Key key = Keys.of(entry.key());
    return entry
        .test()
        .withColumn(entry.mapId())
        .accept(this)
        .map(
            test ->
                test instanceof Condition.Not not
                    ? new Condition.Not(new Condition.AtKey(key, not.test()))
                    : new Condition.AtKey(key, test));
  }

  @Override
  public Optional<Condition> or(Filter.Or or) {
    List<List<Condition>> alternatives = new ArrayList<>();
    for (Filter operand : or.operands()) {
      List<Filter> parts = IndexSearch.partsOf(operand);
      if (parts.contains(Filter.Constant.FALSE) || parts.contains(Filter.Constant.UNKNOWN)) {
        continue;
      }
      List<IndexPredicate> predicates = IndexPredicates.of(parts, columnIds);
      Set<Filter> satisfied = new HashSet<>();
      predicates.forEach(predicate -> satisfied.addAll(predicate.satisfied()));
      if (!satisfied.containsAll(parts) || operand.searchesText()) {
        return Optional.empty();
      }
      alternatives.add(predicates.stream().map(IndexPredicate::condition).toList());
    }
    return Optional.of(new Condition.Or(alternatives));
  }

  @Override
  public Optional<Condition> and(Filter.And and) {
    return Optional.empty();
  }

  @Override
  public Optional<Condition> constant(Filter.Constant constant) {
    return Optional.empty();
  }

  @Override
  public Optional<Condition> joinKeys(Filter.JoinKeys test) {
    return Optional.empty();
  }

  @Override
  public Optional<Condition> like(Filter.Like test) {
    return Optional.empty();
  }

  @Override
  public Optional<Condition> text(Filter.Text search) {
    return Optional.empty();
  }

  @Override
  public Optional<Condition> rows(Filter.Rows rows) {
    return Optional.empty();
  }

  private Optional<Integer> position(int columnId) {
    return Optional.of(columnIds.indexOf(columnId)).filter(position -> position >= 0);
  }

  private Optional<Condition> oneOf(int columnId, List<Value> values, boolean negated) {
    return position(columnId)
        .map(
            column ->
                negatedIf(
                    negated, new Condition.In(column, values.stream().map(Keys::of).toList())));
  }

  private static Condition negatedIf(boolean negated, Condition condition) {
    return negated ? new Condition.Not(condition) : condition;
  }
}
