package io.carbyne.load.csv;

import static io.carbyne.load.csv.Load.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Type;
import io.carbyne.load.source.BadRecordAction;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NestedTest {
  private static final Type NUMBERS = Type.array(Field.of(10, "element", Type.INT));
  private static final Type POINT =
      Type.struct(List.of(Field.of(11, "name", Type.STRING), Field.of(12, "xs", NUMBERS)));

  private static Type map(Type key, Type value) {
    return Type.map(Field.of(20, "key", key), Field.of(21, "value", value));
  }

  private static Load spelt(Type... types) {
    return Load.into(types)
        .with("COMPLEX_DELIMITER_LEVEL_1", "$")
        .with("COMPLEX_DELIMITER_LEVEL_2", ":")
        .with("COMPLEX_DELIMITER_LEVEL_3", "=>")
        .with("COMPLEX_DELIMITER_LEVEL_4", "/");
  }

  @Test
  void eachLevelHasItsDelimiter() {
    Type type = map(Type.STRING, POINT);
    Object expected = row(row("k", row("p", row(row(1), row(2)))), row("m", null));
    assertThat(spelt(type).value("k:p=>1/2$m:")).isEqualTo(expected);
    assertThat(Load.into(type).value("k\2p\0031\0042\1m\2")).isEqualTo(expected);
  }

  @Test
  void partsMayBeNull() {
    List<Object> nothing = row((Object) null);
    assertThat(spelt(NUMBERS).value("$1$\\N$")).isEqualTo(row(nothing, row(1), nothing, nothing));
    assertThat(spelt(POINT).value("$")).isEqualTo(row(null, null));
    assertThat(spelt(POINT).value("\\N")).isNull();
    Type required = Type.array(new Field(10, "element", Type.INT, false, Map.of()));
    spelt(required).refusesValue("1$", "NOT NULL");
  }

  @Test
  void aMapValueMayHoldTheKeyDelimiter() {
    assertThat(spelt(map(Type.STRING, Type.STRING)).value("at:8:30"))
        .isEqualTo(row(row("at", "8:30")));
  }

  @Test
  void mapKeysArePresentAndDistinct() {
    Load load = spelt(map(Type.INT, Type.INT));
    load.refusesValue("1:1$01:2", "key '01' twice");
    load.refusesValue("1:1$:2", "null key");
    load.refusesValue("1:1$2", "COMPLEX_DELIMITER_LEVEL_2");
    spelt(map(Type.DOUBLE, Type.INT)).refusesValue("0:1$-0.0:2", "twice");
    spelt(map(POINT, Type.INT)).refusesValue("p=>1/2:1$p=>1/3:1$p=>+1/2:2", "'p=>+1/2' twice");
  }

  @Test
  void aBadPartIsNamed() {
    spelt(NUMBERS).refusesValue("1$x", "element 'x'", "not a whole number");
    spelt(POINT).refusesValue("p", "2 fields", "COMPLEX_DELIMITER_LEVEL_1");
    spelt(POINT).refusesValue("p$1$2", "2 fields");
  }

  @Test
  void aBadValueLeavesNoPartsBehind() {
    Load load = spelt(Type.INT, map(Type.STRING, POINT)).headerless();
    String text = "1,k:p=>1/2$m:q=>3/x\n2,n:r=>4\n";
    List<Object> good = row(2, row(row("n", row("r", row(row(4))))));
    assertThat(load.on(BadRecordAction.IGNORE).rows(text)).containsExactly(good);
    assertThat(load.on(BadRecordAction.FORCE).rows(text)).containsExactly(row(1, null), good);
  }
}
