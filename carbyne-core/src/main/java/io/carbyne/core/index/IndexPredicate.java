package io.carbyne.core.index;

import io.carbyne.api.index.Condition;
import io.carbyne.format.filter.Filter;
import java.util.Set;

/**
 * A condition to offer to an index, and the parts of a conjunction that it represents.
 *
 * @param parts the parts that the condition was made from
 * @param satisfied the parts that are true for every row that meets the condition
 * @param inverted whether the parts ask for the rows that do not meet the condition
 */
record IndexPredicate(
    Condition condition, Set<Filter> parts, Set<Filter> satisfied, boolean inverted) {}
