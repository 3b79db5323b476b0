package io.carbyne.bench;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.Map.entry;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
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

  private static final Pattern MODULE_ON_CLASS_PATH =
      Pattern.compile(".*[/\\\\]carbyne-([a-z]+)([/\\\\]target[/\\\\]classes|-\\d[^/\\\\]*\\.jar)");

  /** Found by location, so that a class in a foreign package is seen too. */
  private static final Map<String, JavaClasses> CLASSES =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
          .filter(entry -> !entry.endsWith("-tests.jar"))
          .map(MODULE_ON_CLASS_PATH::matcher)
          .filter(Matcher::matches)
          .collect(toMap(entry -> entry.group(1), entry -> read(Path.of(entry.group()))));

  private static JavaClasses read(Path entry) {
    if (Files.isDirectory(entry)) {
      return new ClassFileImporter().importPath(entry);
    }
    try (JarFile jar = new JarFile(entry.toFile())) {
      return new ClassFileImporter().importLocations(Set.of(Location.of(jar)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String packagesOf(String module) {
    return "io.carbyne." + module + "..";
  }

  /** The bundle's only sources are the classes that it adds to Spark's server. */
  private static String packageOf(String folder) {
    return folder.equals("carbyne-spark-bundle") ? "server" : folder.replaceFirst(".*-", "");
  }

  /** The sources of each module in the checkout that has any. */
  private static Map<String, Path> sourceFolders() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of(".."))) {
      return folders
          .filter(folder -> Files.isDirectory(folder.resolve("src/main/java")))
          .collect(
              toMap(
                  folder -> packageOf(folder.getFileName().toString()),
                  folder -> folder.resolve("src/main/java")));
    }
  }

  @Test
  void everyModuleHasItsPlaceInTheGraph() throws IOException {
    assertThat(sourceFolders().keySet()).isEqualTo(MODULES_BELOW.keySet());
    assertThat(CLASSES.keySet()).isEqualTo(ON_CLASS_PATH);
  }

  @Test
  void everySourceLiesInItsModulesPackagesAndNamesOnlyModulesBelow() throws IOException {
    for (Map.Entry<String, Path> module : sourceFolders().entrySet()) {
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
    CLASSES.forEach(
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
          .check(CLASSES.get(module));
    }
  }

  @Test
  void everyClassLiesInItsOwnModulesPackages() {
    CLASSES.forEach(
        (module, classes) ->
            classes().should().resideInAPackage(packagesOf(module)).check(classes));
  }
}
