/** The part of {@code carbyne serve} that runs inside Spark's Thrift server. */
@NullMarked
package io.carbyne.server;

import org.jspecify.annotations.NullMarked;
