/**
 * The interface between the core and a connector. Start from {@link
 * io.carbyne.core.connect.Catalog}, which opens a {@link io.carbyne.core.connect.TableHandle}.
 */
@NullMarked
package io.carbyne.core.connect;

import org.jspecify.annotations.NullMarked;
