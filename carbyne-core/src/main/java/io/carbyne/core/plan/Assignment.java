package io.carbyne.core.plan;

import io.carbyne.core.expr.Expr;

/** An output column, and the expression over a node's input that gives it. */
public record Assignment(Expr.Column column, Expr value) {}
