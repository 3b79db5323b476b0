package io.carbyne.core.expr;

import java.io.Serializable;

/** One key of an ORDER BY. It has an atomic type, and strings are ordered by their bytes. */
public record SortKey(Expr.Column column, boolean descending, boolean nullsFirst)
    implements Serializable {}
