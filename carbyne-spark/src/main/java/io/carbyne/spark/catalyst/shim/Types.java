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

  /** The type with a plain string for each char and varchar, which is how queries see them. */
  public static DataType withoutLengths(DataType type) {
    return CharVarcharUtils.replaceCharVarcharWithString(type);
  }

  /** The schema with the chars and varchars that Spark has moved to the columns' metadata. */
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

  /** The text as a column of char stores it. Spark's error is thrown if the text is too long. */
  public static UTF8String fitChar(UTF8String text, int length) {
    return CharVarcharCodegenUtils.charTypeWriteSideCheck(text, length);
  }

  /** The same for a column of varchar. */
  public static UTF8String fitVarchar(UTF8String text, int length) {
    return CharVarcharCodegenUtils.varcharTypeWriteSideCheck(text, length);
  }
}
