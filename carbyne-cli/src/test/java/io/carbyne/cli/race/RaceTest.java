package io.carbyne.cli.race;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbyne.tpch.Answer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RaceTest {
  private static final Workload HEAT = new QueryWorkload("Q", Integer::toString);

  private final List<String> turns = new ArrayList<>();
  private long nanos;

  private Contender answering(String name, IntFunction<List<List<?>>> answerOfRound) {
    return new FakeContender(
        name,
        Contender.Role.PEER,
        Path.of(name),
        round -> {
          turns.add(name + round);
          return answerOfRound.apply(Integer.parseInt(round));
        });
  }

  private Contender taking(String name, int... secondsOfRound) {
    return answering(
        name,
        round -> {
          nanos += TimeUnit.SECONDS.toNanos(secondsOfRound[round]);
          return List.of();
        });
  }

  private Race race(int warmUps, int rounds, Contender... contenders) {
    return new Race(List.of(contenders), new Rounds(warmUps, rounds), () -> nanos, status -> {});
  }

  @Test
  void eachTimeIsTheMedianOfTheRoundsAfterTheWarmUps() {
    assertThat(race(2, 3, taking("a", 90, 90, 50, 1, 2), taking("b", 0, 0, 7, 9, 8)).run(HEAT))
        .containsExactly(2.0, 8.0);
    assertThat(race(0, 4, taking("a", 50, 1, 3, 2)).run(HEAT)).containsExactly(2.5);
  }

  @Test
  void contendersTakeTurnsAndEachGoesFirstInTurn() {
    race(1, 2, taking("a", 1, 1, 1), taking("b", 1, 1, 1), taking("c", 1, 1, 1)).run(HEAT);
    assertThat(turns).containsExactly("a0", "b0", "c0", "b1", "c1", "a1", "c2", "a2", "b2");
  }

  @Test
  void preparingAndCheckingAreNotTimed() {
    Workload slowAround =
        new Workload() {
          @Override
          public String name() {
            return "Load";
          }

          @Override
          public void prepare(Contender contender) {
            nanos += TimeUnit.HOURS.toNanos(1);
          }

          @Override
          public Supplier<Answer> run(Contender contender, int round) {
            Supplier<Answer> answer = HEAT.run(contender, round);
            return () -> {
              nanos += TimeUnit.HOURS.toNanos(1);
              return answer.get();
            };
          }
        };
    assertThat(race(0, 1, taking("a", 3)).run(slowAround)).containsExactly(3.0);
  }

  @Test
  void oneWrongAnswerInAnyRoundEndsTheRace() {
    Race race =
        race(
            1,
            3,
            answering("a", round -> List.of(List.of(round == 2 ? 41 : 42))),
            answering("b", round -> List.of(List.of(42))));
    assertThatThrownBy(() -> race.run(HEAT))
        .hasMessage("Q, round 2 of 3: a disagrees with b: row 1 is [41], but should be [42]");
  }

  @Test
  void aMissingRowIsAWrongAnswerInAWarmUpToo() {
    Race race = race(1, 1, taking("a", 1, 1), answering("b", round -> List.of(List.of(1))));
    assertThatThrownBy(() -> race.run(HEAT)).hasMessageContainingAll("warm-up 1", "0 rows");
  }

  @Test
  void theOrderOfRowsDoesNotCount() {
    Contender up = answering("a", round -> List.of(List.of(1), List.of(2)));
    Contender down = answering("b", round -> List.of(List.of(2), List.of(1)));
    assertThat(race(0, 1, up, down).run(HEAT)).hasSize(2);
  }

  @Test
  void agreeingIsNotEnoughWhereTheAnswerIsPublished() {
    Workload known =
        new QueryWorkload("Q", Integer::toString, Optional.of(Answer.of(List.of(List.of(1)))));
    assertThatThrownBy(() -> race(0, 1, taking("a", 1), taking("b", 1)).run(known))
        .hasMessageContaining("a disagrees with the published answer");
  }

  @Test
  void aRaceNeedsARound() {
    assertThatThrownBy(() -> race(1, 0, taking("a"))).hasMessageContaining("1 round or more");
  }
}
