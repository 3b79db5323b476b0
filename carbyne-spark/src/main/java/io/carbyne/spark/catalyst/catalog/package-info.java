/** Keeps the names of {@code spark_catalog}'s tables in Spark's own metastore. */
@NullMarked
package io.carbyne.spark.catalyst.catalog;

import org.jspecify.annotations.NullMarked;
