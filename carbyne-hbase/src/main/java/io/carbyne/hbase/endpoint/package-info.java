/** The coprocessor, and its requests and replies. */
@NullMarked
package io.carbyne.hbase.endpoint;

import org.jspecify.annotations.NullMarked;
