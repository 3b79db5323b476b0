package io.carbyne.spark.catalyst.source;

import io.carbyne.spark.carbondata.CarbonDataNames;

/** Registers the format under the alias {@code carbondata}. */
public final class CarbonDataFormat extends CarbyneFormat {
  @Override
  public String shortName() {
    return CarbonDataNames.FORMAT;
  }
}
