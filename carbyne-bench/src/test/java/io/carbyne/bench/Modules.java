package io.carbyne.bench;

import static java.util.Map.entry;
import static java.util.stream.Collectors.toMap;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The compiled classes and the sources of the modules, by the word that follows {@code io.carbyne}
 * in their packages.
 */
final class Modules {
  private static final Pattern MODULE_ON_CLASS_PATH =
      Pattern.compile(".*[/\\\\]carbyne-([a-z]+)([/\\\\]target[/\\\\]classes|-\\d[^/\\\\]*\\.jar)");

  /** Found by location, so that a class in a foreign package is seen too. */
  static final Map<String, JavaClasses> CLASSES =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
          .filter(entry -> !entry.endsWith("-tests.jar"))
          .map(MODULE_ON_CLASS_PATH::matcher)
          .filter(Matcher::matches)
          .collect(toMap(entry -> entry.group(1), entry -> read(Path.of(entry.group()))));

  private Modules() {}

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

  /** The bundle's only sources are the classes that it adds to Spark's server. */
  private static String packageOf(String folder) {
    return folder.equals("carbyne-spark-bundle") ? "server" : folder.replaceFirst(".*-", "");
  }

  /** The sources of each module in the checkout that has any. */
  static Map<String, Path> sourceFolders() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of(".."))) {
      return folders
          .filter(folder -> Files.isDirectory(folder.resolve("src/main/java")))
          .collect(
              toMap(
                  folder -> packageOf(folder.getFileName().toString()),
                  folder -> folder.resolve("src/main/java")));
    }
  }
}
