package io.carbyne.core.index;

import io.carbyne.api.index.IndexProvider;
import io.carbyne.core.meta.Names;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds index providers. Results are cached, since a search reads every jar. */
public final class IndexProviders {
  private final Map<String, IndexProvider> found = new ConcurrentHashMap<>();

  /** Finds a provider by its name, in any letter case, or by its class name. */
  public IndexProvider get(String kind) {
    return found.computeIfAbsent(kind, IndexProviders::load);
  }

  private static IndexProvider load(String kind) {
    // An engine puts the jars that a user adds on the thread's loader.
    List<ClassLoader> loaders =
        Stream.of(
                Thread.currentThread().getContextClassLoader(),
                IndexProviders.class.getClassLoader())
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    Set<String> names = new TreeSet<>();
    for (ClassLoader loader : loaders) {
      for (IndexProvider provider :
          kind.contains(".") ? byClassName(kind, loader) : registered(loader)) {
        if (kind.contains(".") || provider.name().equalsIgnoreCase(kind)) {
          return provider;
        }
        names.add(provider.name());
      }
    }
    if (kind.contains(".")) {
      throw CarbyneException.invalid(
          "There is no class %s. Put its jar on the class path of the driver and the executors.",
          kind);
    }
    throw CarbyneException.invalid(
        "%s The kinds on the class path are: %s.",
        Names.unknown("kind of index", kind, names).getMessage(), String.join(", ", names));
  }

  private static List<IndexProvider> registered(ClassLoader loader) {
    List<IndexProvider> providers = new ArrayList<>();
    Iterator<IndexProvider> all = ServiceLoader.load(IndexProvider.class, loader).iterator();
    // One broken jar must not hide the others, but the iterator may keep failing.
    for (int failures = 0; failures < 16; ) {
      try {
        if (!all.hasNext()) {
          break;
        }
        providers.add(all.next());
      } catch (ServiceConfigurationError | LinkageError e) {
        failures++;
        System.getLogger(IndexProviders.class.getName())
            .log(System.Logger.Level.WARNING, "An index provider could not be loaded: " + e);
      }
    }
    return providers;
  }

  /** No code of a class runs unless it is a provider. */
  private static List<IndexProvider> byClassName(String name, ClassLoader loader) {
    try {
      return List.of(
          Class.forName(name, false, loader)
              .asSubclass(IndexProvider.class)
              .getConstructor()
              .newInstance());
    } catch (ClassNotFoundException e) {
      return List.of();
    } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT,
          "%s cannot be used as a kind of index (%s). It must implement %s, and have a public constructor with no arguments."
              .formatted(name, e, IndexProvider.class.getName()),
          e);
    }
  }
}
