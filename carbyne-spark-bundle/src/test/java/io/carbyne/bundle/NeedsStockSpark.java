package io.carbyne.bundle;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Skips a test unless the build has been given a Spark distribution to run it on. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(
    named = "stock.spark",
    matches = ".+",
    disabledReason = "Needs Python and a Spark 4.1 distribution: pass -Dstock.spark=SPARK_HOME")
@interface NeedsStockSpark {}
