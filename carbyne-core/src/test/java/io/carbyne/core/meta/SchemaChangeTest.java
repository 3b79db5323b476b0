package io.carbyne.core.meta;

import static io.carbyne.core.testing.TestTables.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.txn.Load;
import io.carbyne.core.txn.Segments;
import io.carbyne.core.txn.Table;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.testing.PlainFilter;
import io.carbyne.format.testing.PlainRows;
import io.carbyne.format.testing.Seeds;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Layout;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaChangeTest {
  @TempDir Path folder;

  private static void alter(Table table, Consumer<SchemaEditor> change) {
    table.commit(
        "ALTER",
        draft -> {
          SchemaEditor editor = new SchemaEditor(draft.base().definition());
          change.accept(editor);
          draft.define(editor.definition());
        });
  }

  /** The oracle's own conversion, through BigDecimal. */
  private static Object widened(Object cell, Type from, Type to) {
    Value value = PlainFilter.toValue(cell, from);
    if (value == null) {
      return null;
    } else if (value instanceof Value.Real real) {
      return Double.doubleToRawLongBits(real.value());
    }
    BigDecimal number = new BigDecimal(value.toUnscaled(), from.scale());
    if (to.kind() == Kind.DOUBLE) {
      return Double.doubleToRawLongBits(number.doubleValue());
    }
    BigInteger digits = number.setScale(to.scale(), RoundingMode.UNNECESSARY).unscaledValue();
    return to.layout() == Layout.INTEGRAL
        ? (Object) digits.longValueExact()
        : Value.ofUnscaled(digits, to);
  }

  @Test
  void aWidenedColumnFiltersAsIfItHadAlwaysBeenWide() {
    List<List<Type>> changes =
        List.of(
            List.of(Type.TINYINT, Type.BIGINT),
            List.of(Type.INT, Type.DOUBLE),
            List.of(Type.INT, Type.decimal(14, 3)),
            List.of(Type.BIGINT, Type.decimal(25, 2)),
            List.of(Type.FLOAT, Type.DOUBLE),
            List.of(Type.decimal(9, 2), Type.decimal(12, 4)),
            List.of(Type.decimal(9, 2), Type.decimal(30, 2)),
            List.of(Type.decimal(25, 2), Type.decimal(38, 10)));
    Seeds.forAll(
        100,
        data -> {
          List<Type> types = data.pick(changes);
          Schema narrow = Schema.of(Field.of(1, "x", types.get(0)));
          Schema wide = Schema.of(Field.of(1, "x", types.get(1)));
          Table table = create(folder, TableDefinition.of(narrow));
          List<List<Object>> old = data.rows(narrow, 200);
          append(table, old);
          alter(table, editor -> editor.widen(List.of("X"), types.get(1)));
          List<List<Object>> rows = new ArrayList<>();
          old.forEach(
              row -> rows.add(Arrays.asList(widened(row.get(0), types.get(0), types.get(1)))));
          List<List<Object>> added = data.rows(wide, 50);
          append(table, added);
          rows.addAll(added);
          for (int i = 0; i < 25; i++) {
            Filter filter = data.filter(wide, rows);
            assertThat(PlainRows.drain(scan(table).where(filter).read(wide)))
                .as("%s on %s", filter, types)
                .isEqualTo(PlainFilter.rows(wide, rows, filter, true));
          }
        });
  }

  @Test
  void aColumnAddedUnderADroppedOnesNameHasNoneOfItsValues() {
    Table table = create(folder, TableDefinition.of(Schema.of(ID, Field.of(2, "c", Type.STRING))));
    append(table, List.of(List.of(1L, Value.of("old"))));
    alter(table, editor -> editor.drop(List.of("c")));
    int id = table.snapshot().nextFieldId();
    alter(table, editor -> editor.add(List.of(), Field.of(id, "c", Type.STRING), null));
    Filter old = new Filter.Compare(id, Operator.EQUAL, Value.of("old"));
    assertThat(PlainRows.drain(scan(table).where(old).read(IDS))).isEmpty();
    assertThat(PlainRows.drain(scan(table).where(new Filter.IsNull(id, false)).read(IDS)))
        .hasSize(1);
  }

  @Test
  void aLoadCommitsAcrossASchemaChangeThatItFits() {
    Table table = create(folder, TableDefinition.of(IDS));
    Load load = begin(table);
    alter(table, editor -> editor.add(List.of(), Field.of(2, "w", Type.INT), Value.of(7)));
    alter(table, editor -> editor.widen(List.of("w"), Type.decimal(12, 1)));
    commit(load, ids(0, 1));
    assertThat(rows(table)).containsExactly(List.of(0L, 70L));

    Load wide = begin(table);
    new Segments(table).restore(table.log().at(1));
    assertThatThrownBy(() -> commit(wide, List.of(List.of(1L, 5L))))
        .hasMessageContaining("had its columns changed");
  }

  @Test
  void changesThatCouldLoseValuesAreRefused() {
    SchemaEditor editor =
        new SchemaEditor(
            TableDefinition.of(Schema.of(ID, Field.of(2, "m", Type.decimal(9, 2))))
                .partitionedBy("id", Transform.IDENTITY));
    assertThatThrownBy(() -> editor.widen(List.of("id"), Type.DOUBLE))
        .hasMessageContaining("widen");
    assertThatThrownBy(() -> editor.widen(List.of("m"), Type.decimal(10, 4)))
        .hasMessageContaining("widen");
    assertThatThrownBy(() -> editor.drop(List.of("id"))).hasMessageContaining("partitioned by it");
    assertThatThrownBy(() -> editor.rename(List.of("m"), "ID")).hasMessageContaining("Two columns");
    assertThatThrownBy(() -> editor.drop(List.of("idd"))).hasMessageContaining("Did you mean 'id'");
  }

  @Test
  void aDroppedFieldsIdComesBackOnlyByARestore() {
    Table table = create(folder, TableDefinition.of(Schema.of(ID, Field.of(2, "c", Type.STRING))));
    List<List<Object>> rows = List.of(List.of(1L, Value.of("old")));
    append(table, rows);
    Consumer<SchemaEditor> drop = editor -> editor.drop(List.of("c"));
    Consumer<SchemaEditor> reuse =
        editor -> editor.add(List.of(), Field.of(2, "z", Type.STRING), null);
    assertThatThrownBy(() -> alter(table, drop.andThen(reuse))).hasMessageContaining("the id 2");
    alter(table, drop);
    assertThatThrownBy(() -> alter(table, reuse)).hasMessageContainingAll("the id 2", "from 3");
    new Segments(table).restore(table.log().at(1));
    assertThat(rows(table)).isEqualTo(rows);
  }

  @Test
  void aMapsValueMayBecomeNullableButNotItsKey() {
    Type map =
        Type.map(
            Field.of(2, "key", Type.INT).withNullable(false),
            Field.of(3, "value", Type.INT).withNullable(false));
    SchemaEditor editor = new SchemaEditor(TableDefinition.of(Schema.of(Field.of(1, "m", map))));
    assertThatThrownBy(() -> editor.allowNulls(List.of("m", "KEY")))
        .hasMessageContaining("map's key");
    editor.allowNulls(List.of("m", "value"));
    assertThat(editor.find(List.of("m", "value")).nullable()).isTrue();
  }
}
