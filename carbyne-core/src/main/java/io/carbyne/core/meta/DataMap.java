package io.carbyne.core.meta;

import com.google.protobuf.ByteString;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * The definition of an index or a pre-aggregate: data that is derived from a table's files.
 *
 * @param id new whenever one is created, so that a name can be used again
 * @param kind a provider's name in lower case, or its class name
 * @param columnIds the fields that it reads. An index keeps the place of one that is dropped
 * @param deferred whether only a rebuild covers new files
 * @param query the SQL that defined a pre-aggregate, for people; empty for an index
 * @param specification whatever else its kind needs
 */
public record DataMap(
    String id,
    String name,
    String kind,
    List<Integer> columnIds,
    Map<String, String> properties,
    boolean deferred,
    String query,
    ByteString specification)
    implements Serializable {
  public DataMap {
    columnIds = List.copyOf(columnIds);
    properties = Map.copyOf(properties);
  }

  public boolean isIndex() {
    return query.isEmpty();
  }

  @Override
  public String toString() {
    return (isIndex() ? "index " : "pre-aggregate ") + name;
  }
}
