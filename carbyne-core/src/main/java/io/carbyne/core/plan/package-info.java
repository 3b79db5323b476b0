/** The query plan: a tree of immutable nodes that connectors build and the planner rewrites. */
@NullMarked
package io.carbyne.core.plan;

import org.jspecify.annotations.NullMarked;
