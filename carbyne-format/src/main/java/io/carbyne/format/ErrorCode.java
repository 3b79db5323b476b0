package io.carbyne.format;

/** The kinds of failure, for connectors to map to their engine's own. */
public enum ErrorCode {
  /** A schema, option or argument that the user must correct. */
  INVALID_ARGUMENT,
  /** Input data that does not fit the table. */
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
  NOT_FOUND,
  ALREADY_EXISTS,
  /** A version of a table that clean-up has removed. */
  VERSION_EXPIRED,
  /** Another writer made a change that this one cannot be applied to. */
  COMMIT_CONFLICT,
  /** The storage cannot tell whether a commit happened. */
  COMMIT_UNKNOWN
}
