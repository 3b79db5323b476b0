package io.carbyne.load.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.format.testing.RandomData;
import io.carbyne.format.testing.Seeds;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest {
  private static String digits(RandomData data, int most) {
    List<String> digits =
        data.pick(
            List.of(List.of("0123456789".split("")), List.of("9"), List.of("0", "0", "4", "5")));
    return Stream.generate(() -> data.pick(digits))
        .limit(data.random().nextInt(most + 1))
        .collect(Collectors.joining());
  }

  @ParameterizedTest
  @CsvSource({"TINYINT, 8", "SMALLINT, 16", "INT, 32", "BIGINT, 64"})
  void integersFitExactlyTheirRange(Kind kind, int bits) {
    Load load = Load.into(new Type(kind, 0, 0, List.of()));
    Seeds.forAll(
        1500,
        data -> {
          BigInteger near = BigInteger.ONE.shiftLeft(data.pick(List.of(bits - 1, bits, 64, 65)));
          String magnitude =
              data.random().nextBoolean()
                  ? near.add(BigInteger.valueOf(data.random().nextInt(-2, 3))).toString()
                  : digits(data, bits / 3) + "7";
          String text = data.pick(List.of("", "+", "-", "-000")) + magnitude;
          BigInteger expected = new BigInteger(text);
          if (expected.bitLength() < bits) {
            assertThat(load.value(" " + text + " ")).isEqualTo(expected.longValue());
          } else {
            load.refusesValue(text, "does not fit");
          }
        });
  }

  @Test
  void decimalsAgreeWithBigDecimal() {
    Seeds.forAll(
        20_000,
        data -> {
          int precision = 1 + data.random().nextInt(Type.MAX_DECIMAL_DIGITS);
          Type type = Type.decimal(precision, data.random().nextInt(precision + 1));
          String number =
              digits(data, precision - type.scale() + 1)
                  + data.pick(List.of("", "." + digits(data, type.scale() + 3)));
          String text =
              data.pick(List.of("", "-", "+"))
                  + (number.matches("\\.?") ? "0" + number : number)
                  + data.pick(List.of("", "", "e" + data.random().nextInt(-9, 9), "E+2"));
          BigDecimal expected = new BigDecimal(text).setScale(type.scale(), RoundingMode.HALF_UP);
          if (expected.precision() > precision) {
            Load.into(type).refusesValue(text, "does not fit");
          } else {
            Value value = Value.ofUnscaled(expected.unscaledValue(), type);
            assertThat(Load.into(type).value(text))
                .as("%s as %s", text, type)
                .isEqualTo(value instanceof Value.Integral whole ? (Object) whole.value() : value);
          }
        });
  }

  @Test
  void hugeExponentsCostNothing() {
    Load load = Load.into(Type.decimal(10, 2));
    assertThat(load.value("0e99999999999999999999")).isEqualTo(0L);
    assertThat(load.value("9e-99999999999999999999")).isEqualTo(0L);
    load.refusesValue("1e99999999999999999999", "does not fit");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-", "+", ".", "1.2.3", "1 2", "--1", "1e", "e1", "1e+", "0x1p3", "1f", "1d", "１"})
  void textThatIsNoNumberIsRefused(String text) {
    for (Type type : List.of(Type.INT, Type.FLOAT, Type.DOUBLE, Type.decimal(30, 2))) {
      Load.into(type).refusesValue(text, "'" + text + "' is not a");
    }
  }

  @Test
  void floatsAndDoublesReadBackBitForBit() {
    Seeds.forAll(
        2000,
        data -> {
          double wide = Double.longBitsToDouble(data.random().nextLong());
          float narrow = Float.intBitsToFloat(data.random().nextInt());
          assertThat(Load.into(Type.DOUBLE, Type.FLOAT).headerless().rows(wide + "," + narrow))
              .containsExactly(
                  Load.row(Double.doubleToLongBits(wide), Float.floatToIntBits(narrow)));
        });
  }

  @Test
  void infinityMustBeSpeltOut() {
    Load load = Load.into(Type.DOUBLE);
    Map.of("-INF", Double.NEGATIVE_INFINITY, "+Infinity", Double.POSITIVE_INFINITY, "-0.", -0.0)
        .forEach(
            (text, value) ->
                assertThat(load.value(text)).isEqualTo(Double.doubleToLongBits(value)));
    load.refusesValue("1e999", "does not fit");
    Load.into(Type.FLOAT).refusesValue("1e39", "does not fit");
  }

  @Test
  void theDecimalSeparatorIsNeverGuessed() {
    Load load = Load.into(Type.decimal(8, 2), Type.DOUBLE);
    Load commas = load.with("DECIMAL_SEPARATOR", ",");
    assertThat(commas.rows("a;b\n10,5;,25"))
        .containsExactly(Load.row(1050, Double.doubleToLongBits(0.25)));
    load.refuses("a;b\n10,5;1", "Column a", "DECIMAL_SEPARATOR");
    load.refuses("a;b\n1;0,25", "Column b", "DECIMAL_SEPARATOR");
    commas.refuses("a;b\n1.000;1", "Column a", "DECIMAL_SEPARATOR");
    commas.refuses("a;b\n1;1.000", "Column b", "DECIMAL_SEPARATOR");
  }

  @Test
  void booleansHaveTheSpellingsOfSparksCast() {
    Load load = Load.into(Type.BOOLEAN);
    assertThat(Stream.of("TRUE", "t", "Yes", "y", " 1").map(load::value)).containsOnly(1L);
    assertThat(Stream.of("false", "F", "NO", "n", "0").map(load::value)).containsOnly(0L);
    load.refusesValue("2", "not a boolean");
  }

  @Test
  void groupedDigitsAreNamedAsSuch() {
    for (Type type : new Type[] {Type.INT, Type.DOUBLE, Type.decimal(12, 2)}) {
      for (String text : new String[] {"1,234", "-1,234,567.50", "1 234", "1.234.567"}) {
        Load.into(type).refusesValue(text, "thousands separators");
      }
    }
  }

  @Test
  void aDecimalCommaDoesNotSplitAFilesOnlyField() {
    Load load = Load.into(Type.decimal(9, 2));
    load.refuses("a\n1,5\n", "line 2", "DECIMAL_SEPARATOR");
    Load commas = load.with("DECIMAL_SEPARATOR", ",");
    assertThat(commas.rows("a\n1,5\n")).containsExactly(Load.row(150));
    assertThat(commas.headerless().rows("1,5\n")).containsExactly(Load.row(150));
    assertThat(commas.with("FILEHEADER", "a").rows("1,5\n")).containsExactly(Load.row(150));
  }

  @Test
  void anIntegerMayEndInAFractionOfZeroThatCannotBeThousands() {
    Load load = Load.into(Type.INT);
    assertThat(load.value("-12.0")).isEqualTo(-12L);
    assertThat(load.value("12.00")).isEqualTo(12L);
    for (String text : List.of("12.000", "12.01", "12.10", "12.", ".0")) {
      load.refusesValue(text, "not a whole number");
    }
  }
}
