package io.carbyne.trino;

import io.trino.spi.connector.ConnectorSplit;

/**
 * A split in the form that Trino sends to a worker as JSON.
 *
 * @param encoded the core's split, as protobuf
 * @param awaitsJoins whether the worker should still apply its own copy of the dynamic filter
 */
@SuppressWarnings("ArrayRecordComponent") // Trino never compares splits.
public record TrinoSplit(byte[] encoded, boolean awaitsJoins) implements ConnectorSplit {
  @Override
  public long getRetainedSizeInBytes() {
    return encoded.length;
  }
}
