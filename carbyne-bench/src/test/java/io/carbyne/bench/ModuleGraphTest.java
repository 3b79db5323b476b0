package io.carbyne.bench;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Checks the dependencies between modules. This module's class path holds most of the others. The
 * rest need libraries or a JDK of their own, so they are checked by their sources.
 */
class ModuleGraphTest {
  /** By the word that follows {@code io.carbyne} in a module's packages. */
  private static final Map<String, List<String>> MODULES_BELOW =
      Map.ofEntries(
          entry("api", List.of()),
          entry("index", List.of("api")),
          entry("example", List.of("api")),
          entry("format", List.of()),
          entry("tpch", List.of()),
          entry("core", List.of("api", "format")),
          entry("load", List.of("format", "core")),
          entry("hadoop", List.of("format")),
          entry("sdk", List.of("api", "format", "core")),
          entry("spark", List.of("api", "format", "core", "load", "hadoop")),
          entry("server", List.of()),
          entry("arrow", List.of("api", "format", "core", "sdk")),
          entry("flink", List.of("api", "format", "core", "sdk")),
          entry("hive", List.of("format", "core", "hadoop")),
          entry("trino", List.of("format", "core")),
          entry("cli", List.of("format", "core", "hadoop", "spark", "tpch")),
          entry("hbase", List.of()),
          entry("tags", List.of("format", "core", "cli", "hbase")),
          entry("tagbench", List.of("format", "tpch", "cli", "hbase")),
          entry(
              "bench", List.of("api", "format", "core", "load", "hadoop", "spark", "tpch", "cli")));

  private static final Set<String> ON_CLASS_PATH =
      Set.of(
          "api", "index", "format", "tpch", "core", "load", "hadoop", "sdk", "spark", "cli",
          "bench");

  private static final Pattern QUALIFIED_NAME = Pattern.compile("(?<!\")io\\.carbyne\\.([a-z]+)");

  private static String packagesOf(String module) {
    return "io.carbyne." + module + "..";
  }

  @Test
  void everyModuleHasItsPlaceInTheGraph() throws IOException {
    assertThat(Modules.sourceFolders().keySet()).isEqualTo(MODULES_BELOW.keySet());
    assertThat(Modules.CLASSES.keySet()).isEqualTo(ON_CLASS_PATH);
  }

  @Test
  void everySourceLiesInItsModulesPackagesAndNamesOnlyModulesBelow() throws IOException {
    for (Map.Entry<String, Path> module : Modules.sourceFolders().entrySet()) {
      try (Stream<Path> paths = Files.walk(module.getValue())) {
        for (Path source : paths.filter(path -> path.toString().endsWith(".java")).toList()) {
          assertThat(source).startsWith(module.getValue().resolve("io/carbyne/" + module.getKey()));
          assertThat(
                  QUALIFIED_NAME
                      .matcher(Files.readString(source))
                      .results()
                      .map(name -> name.group(1)))
              .as(source.toString())
              .filteredOn(named -> !named.equals(module.getKey()))
              .isSubsetOf(MODULES_BELOW.get(module.getKey()));
        }
      }
    }
  }

  @Test
  void dependenciesPointDownwards() {
    Modules.CLASSES.forEach(
        (module, classes) -> {
          String[] forbidden =
              MODULES_BELOW.keySet().stream()
                  .filter(other -> !other.equals(module))
                  .filter(other -> !MODULES_BELOW.get(module).contains(other))
                  .map(ModuleGraphTest::packagesOf)
                  .toArray(String[]::new);
          if (forbidden.length > 0) {
            noClasses().should().dependOnClassesThat().resideInAnyPackage(forbidden).check(classes);
          }
        });
  }

  @Test
  void theFormatAndTheCoreKnowNoEngine() {
    for (String module : List.of("format", "core", "load", "sdk")) {
      noClasses()
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage("org.apache.spark..", "org.apache.hadoop..", "scala..")
          .check(Modules.CLASSES.get(module));
    }
  }

  @Test
  void everyClassLiesInItsOwnModulesPackages() {
    Modules.CLASSES.forEach(
        (module, classes) ->
            classes().should().resideInAPackage(packagesOf(module)).check(classes));
  }
}
