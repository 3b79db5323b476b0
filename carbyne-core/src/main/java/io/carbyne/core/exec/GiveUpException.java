package io.carbyne.core.exec;

/**
 * Says that the core cannot finish a pipeline as the engine would, or not within its memory. The
 * engine then runs that part of the query itself.
 */
public final class GiveUpException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public GiveUpException(String reason) {
    super(reason, null, false, false);
  }
}
