/** How the core runs work in an engine's tasks, and how much that work may bring back. */
@NullMarked
package io.carbyne.core.task;

import org.jspecify.annotations.NullMarked;
