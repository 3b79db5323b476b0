/** The running streams of a session, and the statements that manage them. */
@NullMarked
package io.carbyne.spark.stream;

import org.jspecify.annotations.NullMarked;
