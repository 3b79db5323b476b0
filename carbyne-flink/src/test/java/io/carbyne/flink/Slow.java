package io.carbyne.flink;

import org.apache.flink.table.functions.ScalarFunction;

/** Passes each id on after a pause. */
public final class Slow extends ScalarFunction {
  private static final long serialVersionUID = 1;

  private final long millis;

  Slow(long millis) {
    this.millis = millis;
  }

  public Integer eval(Integer id) throws InterruptedException {
    Thread.sleep(millis);
    return id;
  }
}
