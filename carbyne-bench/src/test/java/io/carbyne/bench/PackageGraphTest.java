package io.carbyne.bench;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the dependencies between packages that docs/architecture.md describes. */
class PackageGraphTest {
  private static final Pattern CORE_OR_FORMAT =
      Pattern.compile("io\\.carbyne\\.(core|format)(\\.[a-z]+)*\\.[A-Z]\\w*");

  /** The interface for connectors, the values that it speaks in, and the format's errors. */
  private static final Pattern FOR_CONNECTORS =
      Pattern.compile(
          "io\\.carbyne\\.(core\\.(connect|meta|expr|plan|bitmap)|format\\.(type|vector|storage|[A-Z])).*");

  /** Spark keeps these in Catalyst's packages, but its data source interfaces name them. */
  private static final String IN_SPARKS_INTERFACES =
      ".*\\.(InternalRow|SpecializedGetters|ArrayData|MapData|(NoSuch|NonEmpty)\\w+Exception|\\w+AlreadyExistsException);?";

  @Test
  void noPackagesFormACycle() {
    Modules.CLASSES.forEach(
        (module, classes) ->
            slices().matching("io.carbyne.(**)").should().beFreeOfCycles().check(classes));
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark", "trino", "flink", "hive", "sdk", "arrow", "tags"})
  void aConnectorNamesOnlyTheInterfaceForConnectors(String module) throws IOException {
    try (Stream<Path> paths = Files.walk(Modules.sourceFolders().get(module))) {
      for (Path source : paths.filter(Files::isRegularFile).toList()) {
        assertThat(
                CORE_OR_FORMAT.matcher(Files.readString(source)).results().map(MatchResult::group))
            .as(source.toString())
            .allMatch(FOR_CONNECTORS.asMatchPredicate());
      }
    }
  }

  @Test
  void sparksInternalsAreUsedInOnePackageTree() {
    DescribedPredicate<JavaClass> internals =
        resideInAnyPackage(
                "org.apache.spark.sql.catalyst..",
                "org.apache.spark.sql.execution..",
                "org.apache.spark.sql.internal..",
                "org.apache.spark.sql.classic..",
                "org.apache.spark.internal..")
            .and(not(nameMatching(IN_SPARKS_INTERFACES)))
            .or(
                nameMatching(
                    ".*\\.(CatalogV2Util|CatalogManager|RowLevelOperationTable|SparkEnv|spark\\.util\\.Utils)"));
    noClasses()
        .that()
        .resideOutsideOfPackage("io.carbyne.spark.catalyst..")
        .should()
        .dependOnClassesThat(internals)
        .check(Modules.CLASSES.get("spark"));
  }

  @Test
  void dataSourceCodeReachesThatTreeOnlyThroughItsShims() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.carbyne.spark", "io.carbyne.spark.catalyst..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.carbyne.spark.catalyst..")
                .and(not(resideInAPackage("..catalyst.shim"))))
        .check(Modules.CLASSES.get("spark"));
  }
}
