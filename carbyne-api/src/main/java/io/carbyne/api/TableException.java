package io.carbyne.api;

import org.jspecify.annotations.Nullable;

/** A failure, whose message names the thing, the cause and the remedy. */
public final class TableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The kinds of failure. Later releases may add some. */
  public enum Reason {
    /** A name, type or value that the caller must correct. */
    INVALID_ARGUMENT,
    /** A row that does not fit its columns. */
    BAD_RECORD,
    /** Input past one of the stated limits. */
    LIMIT_EXCEEDED,
    /** Something that Carbyne does not do. */
    UNSUPPORTED,
    /** Stored bytes that are damaged, or are not Carbyne's. */
    CORRUPT,
    /** Stored bytes that only a later release can read. */
    FORMAT_TOO_NEW,
    /** The storage failed a request. */
    STORAGE_FAILURE,
    /** There is no such table, file or version. */
    NOT_FOUND,
    /** The place or the name is taken. */
    ALREADY_EXISTS,
    /** Clean-up has removed the version. */
    VERSION_EXPIRED,
    /**
     * The write conflicted with another writer's commit. Nothing changed, so the write can be
     * retried.
     */
    COMMIT_CONFLICT,
    /**
     * The storage cannot tell whether the commit happened. Only a labelled write can be repeated.
     */
    COMMIT_UNKNOWN
  }

  private final Reason reason;

  public TableException(Reason reason, @Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  static TableException invalid(String message) {
    return new TableException(Reason.INVALID_ARGUMENT, message, null);
  }

  /** What kind of failure it is, for a program to act on. */
  public Reason reason() {
    return reason;
  }
}
