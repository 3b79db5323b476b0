package io.carbyne.core.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.connect.task.ResultLimit;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.LocalTasks;
import io.carbyne.core.testing.TestTables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Operator;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextSearchTest {
  private static final Schema SCHEMA =
      Schema.of(TestTables.ID, Field.of(2, "a", Type.STRING), Field.of(3, "b", Type.STRING));
  private static final List<String> TEXTS =
      Arrays.asList(
          "Dropped call near the Harbour",
          "call dropped",
          "上海港口掉话三次",
          "海上通话 OK",
          null,
          "",
          "harbor 13800138000 e-mail",
          "java.lang.NullPointerException error:timeout user_id=77",
          "lang java null 10.0.200.7 l'été カタカナ");

  private static final List<String> WORDS = List.of("red", "rose", "fox", "blue");

  @TempDir static Path folder;
  private static Table plain;
  private static Table indexed;

  @BeforeAll
  static void load() {
    List<List<Object>> rows =
        IntStream.range(0, TEXTS.size())
            .mapToObj(i -> row(i, TEXTS.get(i), i % 2 == 0 ? "even" : null))
            .toList();
    plain = table(rows, false);
    indexed = table(rows, true);
  }

  private static List<Object> row(long id, String a, String b) {
    return Arrays.asList(id, a == null ? null : Value.of(a), b == null ? null : Value.of(b));
  }

  private static Table table(List<List<Object>> rows, boolean withIndex) {
    Table table = TestTables.create(folder, TableDefinition.of(SCHEMA));
    TestTables.append(table, rows);
    if (withIndex) {
      TestIndexes.create(table, "i", "lucene", "b", "a");
    }
    return table;
  }

  private static String ids(Table table, Filter filter) {
    return TestIndexes.rows(table, filter).stream()
        .map(row -> row.get(0).toString())
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "a:DROPPED; 0 1",
        "a:\"dropped call\"; 0",
        "a:\"dropped call\"~2; 0 1",
        "a:harb*; 0 6",
        "a:*bour; 0",
        "a:harbo?r; 0",
        "a:harbour~1; 0 6",
        "a:/harbou?r/; 0 6",
        "a:[c TO d]; 0 1",
        "a:the; 0",
        "a:e-mail; 6",
        "a:13800138000; 6",
        "a:上海; 2",
        "a:海; 2 3",
        "a:掉话*; 2",
        "a:*港口*; 2",
        "a:海港话; ''",
        "a:call AND b:even; 0",
        "A:call -b:even; 1",
        "NOT a:call; 2 3 4 5 6 7 8",
        "b:even AND (NOT a:*); 4",
        "*:*; 0 1 2 3 4 5 6 7 8",
        "a:call AND a:harbour OR a:harbor; 0 6",
        "a:harbor OR a:call AND a:harbour; 0 6",
        "a:harbour OR NOT b:even; 0 1 3 5 7",
        "NOT a:call AND b:even; 2 4 6 8",
        "NOT NOT a:call; 0 1",
        "a:call && ! b:even || a:ok; 1 3",
        "a:ok a:call AND b:even; 0 3",
        "a:(call harbor) NOT b:even; 1",
        "a:ok a:call -b:even; 1 3",
        "+a:call a:ok; 0 1",
        "a:call AND a:dropped NOT b:even; 1",
        "a:(call OR ok)^2 AND NOT b:even^3; 1 3",
        "a:call AND a:\"...\"; ''",
        "a:not OR a:(\"and\" ok); 3",
        "a:NullPointerException AND a:timeout AND a:77 AND a:id; 7",
        "a:java.lang; 7",
        "a:user_id; 7",
        "a:été; 8",
        "a:200; 8",
        "a:java.lang.Null*; 7",
        "a:*.lang.*Exception; 7",
        "a:10.0.*; 8",
        "a:10.*.2??.7; 8",
        "a:error\\:time*; 7",
        "a:lang AND NOT a:java.l*; 8",
        "a:カタ*; 8",
        "a:上?港; 2",
        "a:#*; ''",
        "a:timeuot.~1; 7",
        "a:\"...\"; ''"
      })
  void aQueryMeansTheSameWithAnIndexAndWithout(String query, String expected) {
    assertThat(ids(plain, TestIndexes.text(plain, query))).isEqualTo(expected);
    assertThat(ids(indexed, TestIndexes.text(indexed, query))).isEqualTo(expected);
    assertThat(ids(indexed, TestIndexes.text(indexed, query).negate()))
        .isEqualTo(ids(plain, TestIndexes.text(plain, query).negate()));
  }

  @Test
  void randomSearchesAgreeAmongOtherConditions() {
    Random random = new Random(5);
    // Many words within two edits of each other, of which Lucene would keep fifty.
    Supplier<String> word = () -> Integer.toString(1296 + random.nextInt(400), 36);
    Supplier<String> text =
        () ->
            random.nextInt(9) == 0
                ? null
                : Stream.generate(word).limit(random.nextInt(5)).collect(Collectors.joining(" "));
    List<List<Object>> rows =
        IntStream.range(0, 600).mapToObj(i -> row(i, text.get(), text.get())).toList();
    Table without = table(rows, false);
    Table with = table(rows, true);
    List<String> forms =
        List.of("a:%s b:%s", "a:%s~ -b:%s", "a:(%s* OR %s)", "a:[%s TO %s]", "a:\"%s %s\"~3");
    for (int round = 0; round < 25; round++) {
      Filter search =
          TestIndexes.text(with, forms.get(round % forms.size()).formatted(word.get(), word.get()));
      Filter other = new Filter.Compare(1, Operator.LESS, Value.of(random.nextInt(600)));
      Filter both =
          random.nextBoolean()
              ? Filter.or(List.of(search, other))
              : Filter.and(List.of(search, other));
      Filter filter = random.nextBoolean() ? both : both.negate();
      assertThat(ids(with, filter)).as("%s", filter).isEqualTo(ids(without, filter));
      assertThat(TestIndexes.uses(with, filter)).contains("uses: i");
    }
  }

  /** A query, and what it means for a row's two texts. A null has no words. */
  private record Search(String text, int precedence, Predicate<List<String>> meaning) {
    private static final int OR = 0;
    private static final int AND = 1;
    private static final int NOT = 2;
    private static final int TERM = 3;

    static Search random(Random random, int depth) {
      if (depth == 0) {
        return term(random);
      }
      Search left = random(random, depth - 1);
      Search right = random(random, random.nextInt(depth));
      return switch (random.nextInt(5)) {
        case 0, 1 ->
            new Search(left.at(OR) + " OR " + right.at(OR), OR, left.meaning.or(right.meaning));
        case 2, 3 ->
            new Search(
                left.at(AND) + " AND " + right.at(AND), AND, left.meaning.and(right.meaning));
        default ->
            new Search(
                (random.nextBoolean() ? "NOT " : "-") + left.at(NOT), NOT, left.meaning.negate());
      };
    }

    private static Search term(Random random) {
      int column = random.nextInt(2);
      String first = WORDS.get(random.nextInt(WORDS.size()));
      String second = WORDS.get(random.nextInt(WORDS.size()));
      String term =
          List.of(first, first, first.charAt(0) + "*", first + "." + second, first + "_r*")
              .get(random.nextInt(5));
      Pattern words =
          Pattern.compile(
              "(?<![a-z])%s(?![a-z])"
                  .formatted(term.replaceAll("[._]", "[^a-z]+").replace("*", "[a-z]*")));
      return new Search(
          "ab".charAt(column) + ":" + term,
          TERM,
          texts -> texts.get(column) != null && words.matcher(texts.get(column)).find());
    }

    /** With parentheses only where SQL needs them. */
    private String at(int least) {
      return precedence < least ? "(" + text + ")" : text;
    }
  }

  @Test
  void operatorsMeanWhatTheyDoInSql() {
    Random random = new Random(16);
    Supplier<String> word =
        () -> WORDS.get(random.nextInt(WORDS.size())) + " .:_,'-/=".charAt(random.nextInt(9));
    Supplier<String> text =
        () ->
            random.nextInt(5) == 0
                ? null
                : Stream.generate(word).limit(random.nextInt(5)).collect(Collectors.joining());
    List<List<String>> texts =
        Stream.generate(() -> Arrays.asList(text.get(), text.get())).limit(60).toList();
    List<List<Object>> rows =
        IntStream.range(0, texts.size())
            .mapToObj(i -> row(i, texts.get(i).get(0), texts.get(i).get(1)))
            .toList();
    Table without = table(rows, false);
    Table with = table(rows, true);
    for (int round = 0; round < 200; round++) {
      Search search = Search.random(random, round % 5);
      boolean negated = round % 4 == 0;
      String expected =
          IntStream.range(0, texts.size())
              .filter(i -> search.meaning.test(texts.get(i)) != negated)
              .mapToObj(Integer::toString)
              .collect(Collectors.joining(" "));
      Filter filter = TestIndexes.text(with, search.text);
      for (Table table : List.of(without, with)) {
        assertThat(ids(table, negated ? filter.negate() : filter))
            .as(search.text)
            .isEqualTo(expected);
      }
      assertThat(TestIndexes.uses(with, filter)).as(search.text).contains("uses: i");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "a:x and a:y; Write AND",
        "a:x Or a:y; Write OR",
        "not a:x; Write NOT",
        "a:x OR a:y NOT a:z; unclear",
        "-a:x a:y AND a:z; unclear",
        "a:x AND; lacks a term at its end",
        "a:x AND OR a:y; lacks a term before OR",
        "a:x - a:y; with no term",
        "(a:x; does not close",
        "a:x); did not open",
        "a:\"x; Lexical error",
        "a:/java\\.lang.*/; single words",
        "a:java.lnag~1; single words",
        "a:[1.5 TO 2]; single words",
        "a:harbour~3; at most two",
        "a:harb*~1; cannot take a ~"
      })
  void aQueryThatWouldBeMisreadIsRefused(String query, String why) {
    assertThatThrownBy(() -> TestIndexes.text(indexed, query))
        .isInstanceOf(CarbyneException.class)
        .hasMessageContaining(why);
  }

  @Test
  void rowsThatThePlannerHasNoRoomForAreScanned() {
    Tasks cramped = new LocalTasks(1, false, new ResultLimit(10));
    Table table = new Tables(cramped, new LookupCache()).at(indexed.storage());
    Filter search = TestIndexes.text(table, "a:call");
    assertThat(ids(table, search)).isEqualTo("0 1");
    assertThat(TestIndexes.uses(table, search)).contains("skips: i (it finds more rows than");
  }

  @Test
  void aQueryAtTheLimitsIsAnswered() {
    String deep = "a:harbour";
    for (int level = 0; level < 32; level++) {
      deep = "a:call AND (a:x%s OR (%s))".formatted(level, deep);
    }
    String wide =
        IntStream.range(0, 511).mapToObj(i -> " OR NOT a:x" + i).collect(Collectors.joining());
    for (Table table : List.of(plain, indexed)) {
      assertThat(ids(table, TestIndexes.text(table, deep))).isEqualTo("0");
      assertThat(ids(table, TestIndexes.text(table, "a:ok AND (a:y" + wide + ")"))).isEqualTo("3");
    }
  }

  @Test
  void aQueryPastALimitIsRefusedAtOnce() {
    Map<String, String> refusals =
        Map.of(
            "a:" + "(".repeat(5_000) + "x" + ")".repeat(5_000),
            "64 levels",
            "a:x ".repeat(6_000),
            "20000 characters",
            IntStream.range(0, 600)
                .mapToObj(i -> "(a:x%s b:y)".formatted(i))
                .collect(Collectors.joining(" ")),
            "1024 terms",
            "a:x" + " OR NOT a:y".repeat(600),
            "1024 terms",
            "a:/[ab]*a[ab]{40}/",
            "too complex",
            "id:7",
            "bigint",
            "",
            "cannot use the query");
    refusals.forEach(
        (query, why) ->
            assertThatThrownBy(() -> TestIndexes.text(indexed, query))
                .isInstanceOf(CarbyneException.class)
                .hasMessageContaining(why));
  }
}
