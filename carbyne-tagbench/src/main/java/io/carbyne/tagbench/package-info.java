/** Races the coprocessor against the other ways to count an audience in HBase. */
@NullMarked
package io.carbyne.tagbench;

import org.jspecify.annotations.NullMarked;
