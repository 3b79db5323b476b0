/** Opens tables, and caches their logs and manifests. */
@NullMarked
package io.carbyne.core.catalog;

import org.jspecify.annotations.NullMarked;
