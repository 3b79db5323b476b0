package io.carbyne.core.index;

import io.carbyne.api.index.Condition;
import io.carbyne.format.filter.Filter;
import java.util.Set;

/**
 * A condition that an index may be asked, and the parts of a conjunction that it stands for.
 *
 * @param parts the parts that the condition was made from
 * @param settled the parts that are true for every row that meets the condition
 * @param inverted whether the parts ask for the rows that do not meet the condition
 */
record IndexPredicate(
    Condition condition, Set<Filter> parts, Set<Filter> settled, boolean inverted) {}
