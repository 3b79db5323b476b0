package io.carbyne.spark.catalyst.aggregate;

/** Says why an aggregate stays with Spark. */
final class NotPushable extends RuntimeException {
  private static final long serialVersionUID = 1;

  NotPushable(String reason) {
    super(reason, null, false, false);
  }
}
