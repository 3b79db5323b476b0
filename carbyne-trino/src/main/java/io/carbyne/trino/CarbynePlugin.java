package io.carbyne.trino;

import io.airlift.bootstrap.Bootstrap;
import io.airlift.configuration.ConfigBinder;
import io.carbyne.format.CarbyneException;
import io.trino.filesystem.manager.FileSystemModule;
import io.trino.plugin.base.ConnectorContextModule;
import io.trino.plugin.base.Versions;
import io.trino.spi.Plugin;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The entry point that Trino loads from the plug-in's folder. */
public final class CarbynePlugin implements Plugin, ConnectorFactory {
  /**
   * Matches the settings that enable a file system whose libraries the plug-in does not include.
   */
  private static final Pattern LEFT_OUT =
      Pattern.compile("fs\\.(native-)?(azure|gcs|cache)\\.enabled");

  @Override
  public Iterable<ConnectorFactory> getConnectorFactories() {
    return List.of(this);
  }

  @Override
  public String getName() {
    return "carbyne";
  }

  @Override
  public Connector create(String catalog, Map<String, String> settings, ConnectorContext context) {
    Versions.checkStrictSpiVersionMatch(context, this);
    settings.forEach(
        (key, value) -> {
          if (LEFT_OUT.matcher(key).matches() && Boolean.parseBoolean(value)) {
            throw Errors.toTrino(
                CarbyneException.invalid(
                    "Carbyne's plug-in has no Azure, Google Cloud Storage or file cache. Remove %s from catalog %s.",
                    key, catalog));
          }
        });
    try (ThreadContextClassLoader ignored =
        new ThreadContextClassLoader(getClass().getClassLoader())) {
      return new CarbyneConnector(
          context,
          new Bootstrap(
                  "io.trino.bootstrap.catalog." + catalog,
                  new ConnectorContextModule(catalog, context),
                  new FileSystemModule(catalog, context, /* coordinatorFileCaching= */ false),
                  binder -> ConfigBinder.configBinder(binder).bindConfig(CarbyneConfig.class))
              .doNotInitializeLogging()
              .disableSystemProperties()
              .setRequiredConfigurationProperties(settings)
              .initialize());
    }
  }
}
