/** One wide table of page views, and the queries of web analytics. */
@NullMarked
package io.carbyne.bench.pageviews;

import org.jspecify.annotations.NullMarked;
