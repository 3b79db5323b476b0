/** Manifests, which list a segment's data files, and the deletion vectors beside those files. */
@NullMarked
package io.carbyne.core.manifest;

import org.jspecify.annotations.NullMarked;
