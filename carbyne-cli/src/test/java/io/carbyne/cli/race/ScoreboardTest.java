package io.carbyne.cli.race;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.cli.race.Contender.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScoreboardTest {
  @TempDir Path folder;
  private final List<String> lines = new ArrayList<>();

  private Scoreboard scoreboard(Role... roles) {
    List<Contender> contenders = new ArrayList<>();
    for (Role role : roles) {
      String name = role.name();
      contenders.add(new FakeContender(name, role, folder.resolve(name), sql -> List.of()));
    }
    return new Scoreboard(contenders, line -> lines.add(line.strip().replaceAll(" {2,}", "|")));
  }

  @Test
  void eachLineCountsAgainstThePeerThatWasBestThereAndNeverAgainstTheMark() {
    Scoreboard board = scoreboard(Role.CARBYNE, Role.PEER, Role.PEER, Role.REFERENCE);
    board.printTimes("Q1", List.of(1.0, 2.0, 4.0, 0.01));
    board.printTimes("Q2", List.of(1.0, 32.0, 8.0, 0.04));
    board.printGeometricMean();
    assertThat(lines)
        .containsExactly(
            "Q1|1,000 ms|2,000 ms|4,000 ms|10.0 ms|2.00x",
            "Q2|1,000 ms|32,000 ms|8,000 ms|40.0 ms|8.00x",
            "Geometric mean|1,000 ms|8,000 ms|5,657 ms|20.0 ms|4.00x");
  }

  @Test
  void withNoPeerThereIsNoRatio() {
    Scoreboard board = scoreboard(Role.CARBYNE, Role.REFERENCE);
    board.printHeader();
    board.printTimes("Q1", List.of(0.5, 0.25));
    assertThat(lines).containsExactly("CARBYNE|REFERENCE", "Q1|500 ms|250 ms");
  }

  @Test
  void throughputIsPerCore() {
    scoreboard(Role.CARBYNE, Role.PEER).printThroughput(List.of(2.0, 5.0), 100_000_000, 2);
    assertThat(lines).containsExactly("MB/s per core|25.0|10.0|2.50x");
  }

  @Test
  void aSizeCountsEveryFileButHadoopsChecksums() throws IOException {
    write("CARBYNE/t/data/a", 300);
    write("CARBYNE/t/_log/0", 100);
    write("PEER/t/a", 600);
    write("PEER/t/.a.crc", 50);
    scoreboard(Role.CARBYNE, Role.PEER).printSizes();
    assertThat(lines).containsExactly("Size|400 B|600 B|1.50x");
  }

  private void write(String name, int length) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.write(file, new byte[length]);
  }
}
