/** The tables and queries of TPC-DS. */
@NullMarked
package io.carbyne.bench.tpcds;

import org.jspecify.annotations.NullMarked;
