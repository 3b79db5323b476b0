/** Generated data that the benchmarks share. */
@NullMarked
package io.carbyne.tpch.testing;

import org.jspecify.annotations.NullMarked;
