package io.carbyne.spark.catalyst.source;

import io.carbyne.spark.carbondata.CarbonDataNames;

/** The format under its other name. */
public final class CarbonDataFormat extends CarbyneFormat {
  @Override
  public String shortName() {
    return CarbonDataNames.FORMAT;
  }
}
