package io.carbyne.tags;

import io.carbyne.core.meta.SchemaEditor;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.scan.RowAddresses;
import io.carbyne.core.scan.RowSet;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.RowChange;
import io.carbyne.core.txn.Table;
import io.carbyne.core.txn.Transaction;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import io.carbyne.hbase.Tag;
import io.carbyne.hbase.testing.Formula;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A table of users, written from sets of tags. */
record Users(Table table) {
  static final Field UID = Field.of(1, "uid", Type.BIGINT);
  static final Field GENDER = Field.of(2, "gender", Type.STRING);
  static final Field CUSTOMER = Field.of(3, "customer", Type.BOOLEAN);
  static final Field LIKE = Field.of(5, "element", Type.STRING);
  static final Field LIKES = Field.of(4, "likes", Type.array(LIKE));
  static final Field KEY = Field.of(7, "key", Type.STRING).withNullable(false);
  static final Field TRAIT = Field.of(8, "value", Type.STRING);
  static final Field TRAITS = Field.of(6, "traits", Type.map(KEY, TRAIT));
  static final Schema SCHEMA = Schema.of(UID, GENDER, CUSTOMER, LIKES, TRAITS);

  static Users in(Path folder) {
    return new Users(TestTables.create(folder, TableDefinition.of(SCHEMA)));
  }

  String path() {
    return table.storage().location();
  }

  void insert(Map<Long, Set<Tag>> users) {
    TestTables.append(table, rows(users));
  }

  /** As one MERGE: it deletes some users, and gives others new rows. */
  void merge(Set<Long> deleted, Map<Long, Set<Tag>> written) {
    Filter old = idIn(Stream.concat(deleted.stream(), written.keySet().stream()).toList());
    Transaction.run(
        table,
        table.snapshot(),
        transaction -> {
          RowChange change = new RowChange(transaction, RowChange.Kind.MERGE);
          RowSet addresses = new RowSet();
          PlainRows.drain(
                  table
                      .reader()
                      .scan(transaction.begin())
                      .where(old)
                      .read(Schema.of(RowAddresses.COLUMN)))
              .forEach(row -> addresses.add((Long) row.get(0)));
          return change.commit(addresses, List.of(TestTables.write(change.plan(), rows(written))));
        });
  }

  void alter(Consumer<SchemaEditor> change) {
    table.commit(
        "ALTER",
        draft -> {
          SchemaEditor editor = new SchemaEditor(draft.base().definition());
          change.accept(editor);
          draft.define(editor.definition());
        });
  }

  static Filter idIn(Collection<Long> ids) {
    return Filter.in(UID.id(), ids.stream().map(uid -> Value.of((long) uid)).toList(), false);
  }

  private static List<List<Object>> rows(Map<Long, Set<Tag>> users) {
    List<List<Object>> rows = new ArrayList<>();
    users.forEach((uid, tags) -> rows.add(row(uid, tags)));
    return rows;
  }

  /** What a user lacks is a null for odd ids. */
  private static List<Object> row(long uid, Set<Tag> tags) {
    Value gender = null;
    List<Object> likes = new ArrayList<>();
    List<Object> traits = new ArrayList<>();
    for (Tag tag : new TreeSet<>(tags)) {
      if (tag.name().equals("gender")) {
        gender = Value.of(tag.value());
      } else if (tag.value() != null) {
        traits.add(List.of(Value.of(keyOf(tag)), Value.of(tag.value())));
      } else if (!tag.name().equals("customer")) {
        likes.add(List.of(Value.of(tag.name())));
      }
    }
    boolean nulls = uid % 2 != 0;
    Long customer =
        tags.contains(Tag.of("customer")) ? Long.valueOf(1) : nulls ? null : Long.valueOf(0);
    return Arrays.asList(
        uid,
        gender,
        customer,
        nulls && likes.isEmpty() ? null : likes,
        nulls && traits.isEmpty() ? null : traits);
  }

  private static String keyOf(Tag trait) {
    return trait.name().substring("traits.".length());
  }

  /** In SQL, which needs "or is null" beside each negated test to mean what the store does. */
  static Filter filter(Formula formula, boolean negated) {
    List<Filter> operands =
        formula.operands().stream()
            .map(each -> filter(each, negated != (formula.operator() == Formula.Operator.NOT)))
            .toList();
    return switch (formula.operator()) {
      case NOT -> operands.get(0);
      case AND -> negated ? Filter.or(operands) : Filter.and(operands);
      case OR -> negated ? Filter.and(operands) : Filter.or(operands);
      case HAS ->
          negated
              ? Filter.or(List.of(has(formula.tag()).negate(), isNull(formula.tag())))
              : has(formula.tag());
    };
  }

  private static Filter has(Tag tag) {
    return switch (tag.name()) {
      case "gender" -> is(GENDER, Value.of(tag.value()));
      case "customer" -> is(CUSTOMER, Value.of(1));
      default ->
          tag.value() == null
              ? new Filter.Contains(LIKES.id(), is(LIKE, Value.of(tag.name())), false)
              : trait(tag, is(TRAIT, Value.of(tag.value())));
    };
  }

  private static Filter isNull(Tag tag) {
    return switch (tag.name()) {
      case "gender" -> new Filter.IsNull(GENDER.id(), false);
      case "customer" -> new Filter.IsNull(CUSTOMER.id(), false);
      default ->
          tag.value() == null
              ? new Filter.IsNull(LIKES.id(), false)
              : trait(tag, new Filter.IsNull(TRAIT.id(), false));
    };
  }

  private static Filter trait(Tag tag, Filter.Leaf test) {
    return new Filter.AtKey(TRAITS.id(), KEY.id(), Value.of(keyOf(tag)), test);
  }

  private static Filter.In is(Field field, Value value) {
    return new Filter.In(field.id(), List.of(value), false);
  }
}
