package io.carbyne.spark.catalyst.shim;

import org.apache.spark.sql.catalyst.util.CharVarcharCodegenUtils;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.CollationFactory;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Spark's rules for char, varchar and collated strings, and its two forms of a schema. */
public final class Types {

  private Types() {}

  /** Replaces each char and varchar with a plain string, which is how queries see them. */
  public static DataType withoutLengths(DataType type) {
    return CharVarcharUtils.replaceCharVarcharWithString(type);
  }

  /** Restores the char and varchar types that Spark has moved into the columns' metadata. */
  public static StructType asDeclared(StructType schema) {
    return CharVarcharUtils.getRawSchema(schema);
  }

  public static Column[] columns(StructType schema) {
    return CatalogV2Util.structTypeToV2Columns(schema);
  }

  public static String collationName(StringType type) {
    return CollationFactory.fetchCollation(type.collationId()).collationName;
  }

  public static UTF8String pad(UTF8String text, int length) {
    return CharVarcharCodegenUtils.readSidePadding(text, length);
  }

  /** Returns the text as a char column stores it, or throws Spark's error if it is too long. */
  public static UTF8String fitChar(UTF8String text, int length) {
    return CharVarcharCodegenUtils.charTypeWriteSideCheck(text, length);
  }

  /** Like {@link #fitChar}, but for a varchar column. */
  public static UTF8String fitVarchar(UTF8String text, int length) {
    return CharVarcharCodegenUtils.varcharTypeWriteSideCheck(text, length);
  }
}
