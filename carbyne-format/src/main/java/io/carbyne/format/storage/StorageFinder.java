package io.carbyne.format.storage;

import java.util.Map;

/**
 * Opens remote locations. It is found by {@code ServiceLoader}, so a program that uses only local
 * paths needs no Hadoop client.
 */
public interface StorageFinder {
  /** The directory at a location that has a scheme. */
  Storage at(String location, Map<String, String> settings);
}
