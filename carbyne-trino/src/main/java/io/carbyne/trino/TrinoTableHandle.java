package io.carbyne.trino;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.trino.spi.connector.ConnectorTableHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Trino's handle for a scan. Only the table's location is sent to workers, which get everything
 * else from their splits.
 */
public final class TrinoTableHandle implements ConnectorTableHandle {
  private final String location;
  private final @Nullable ScanPlan plan;

  TrinoTableHandle(ScanPlan plan) {
    this.location = plan.source().table().storage().location();
    this.plan = plan;
  }

  @JsonCreator
  public TrinoTableHandle(@JsonProperty("location") String location) {
    this.location = location;
    this.plan = null;
  }

  @JsonProperty
  public String location() {
    return location;
  }

  static ScanPlan planOf(ConnectorTableHandle handle) {
    return requireNonNull(((TrinoTableHandle) handle).plan, "Only the coordinator plans");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TrinoTableHandle that
        && location.equals(that.location)
        && Objects.equals(plan, that.plan);
  }

  @Override
  public int hashCode() {
    return Objects.hash(location, plan);
  }

  @Override
  public String toString() {
    return plan == null ? location : plan.toString();
  }
}
