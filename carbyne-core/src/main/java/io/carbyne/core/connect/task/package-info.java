/**
 * What an engine supplies to the core: a way to run tasks, and memory and disk for each task. This
 * package depends on no other package of the core, so every layer may use it.
 */
@NullMarked
package io.carbyne.core.connect.task;

import org.jspecify.annotations.NullMarked;
