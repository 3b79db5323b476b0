package io.carbyne.trino;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.Warehouse;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.DiskCache;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.storage.ReadAhead;
import io.carbyne.format.storage.ReadMemory;
import io.carbyne.format.storage.Storage;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.ConnectorIdentity;
import java.nio.file.Path;
import java.security.Principal;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Opens a catalog's warehouse and tables with the credentials of a session's user. */
final class Warehouses {
  private static final int MAX_USERS = 32;

  private final String root;
  private final TrinoFileSystemFactory fileSystems;
  private final Optional<DiskCache> diskCache;
  private final Catalog shared = new Catalog();

  /**
   * Each user has a separate catalog, since cached logs and indexes are read with the credentials
   * of whoever opened them.
   */
  private final Cache<List<Object>, Catalog> catalogsByUser =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_USERS).softValues().build();

  Warehouses(String root, TrinoFileSystemFactory fileSystems, Optional<DiskCache> diskCache) {
    this.diskCache = diskCache;
    this.root = root;
    this.fileSystems = fileSystems;
  }

  Warehouse warehouse(ConnectorSession session) {
    return new Warehouse(storage(session, root), location -> storage(session, location));
  }

  TableHandle table(ConnectorSession session, Storage storage) {
    return catalogOf(session).table(storage);
  }

  Catalog catalogOf(ConnectorSession session) {
    ConnectorIdentity user = session.getIdentity();
    List<Object> rights =
        List.of(user.getUser(), user.getGroups(), user.getPrincipal(), user.getExtraCredentials());
    return catalogsByUser.get(rights, key -> shared.forAnotherUser());
  }

  Storage storage(ConnectorSession session, String location) {
    return storage(session, location, new ReadMemory());
  }

  Storage storage(ConnectorSession session, String location, ReadMemory memory) {
    Optional<Path> local = LocalStorage.pathOf(location);
    if (local.filter(Path::isAbsolute).isPresent()) {
      return LocalStorage.at(local.get());
    } else if (local.isPresent() || !location.contains("://")) {
      throw CarbyneException.invalid(
          "'%s' is not a folder. Give an absolute path, or one such as s3://bucket/folder.",
          location);
    }
    ConnectorIdentity user = session.getIdentity();
    return new TrinoStorage(
        fileSystems.create(user),
        location,
        memory,
        file ->
            diskCache.isPresent()
                ? diskCache.get().open(file, rightsOf(user), memory)
                : new ReadAhead(file, memory));
  }

  /**
   * A text that is the same in every process, and differs between users who may have other rights.
   */
  private static String rightsOf(ConnectorIdentity user) {
    return Stream.of(
            Stream.of(user.getUser(), user.getPrincipal().map(Principal::getName).orElse("")),
            user.getGroups().stream().sorted(),
            new TreeMap<>(user.getExtraCredentials())
                .entrySet().stream().flatMap(entry -> Stream.of(entry.getKey(), entry.getValue())))
        .map(words -> words.map(word -> word.length() + ":" + word).toList())
        .toList()
        .toString();
  }
}
