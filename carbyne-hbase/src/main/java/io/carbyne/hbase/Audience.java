package io.carbyne.hbase;

import io.carbyne.hbase.expression.Parser;

/**
 * The users for whom an expression holds, such as {@code gender = 'm' AND (car OR boat) AND NOT
 * customer}. The logic is two-valued: NOT gives every user of the store who lacks the tag.
 */
public final class Audience {
  private final String expression;
  private final boolean allowsUnknownTags;

  private Audience(String expression, boolean allowsUnknownTags) {
    this.expression = expression;
    this.allowsUnknownTags = allowsUnknownTags;
  }

  /**
   * Parses an audience. Its queries refuse a tag that no user has, since the tag is most likely
   * misspelt.
   *
   * @throws TagStoreException if the expression is invalid; the message points at the mistake
   */
  public static Audience of(String expression) {
    Parser.parse(expression);
    return new Audience(expression, false);
  }

  /** Returns this audience, but with a tag that no user has treated as false. */
  public Audience allowingUnknownTags() {
    return new Audience(expression, true);
  }

  public boolean allowsUnknownTags() {
    return allowsUnknownTags;
  }

  public String expression() {
    return expression;
  }

  @Override
  public String toString() {
    return expression;
  }
}
