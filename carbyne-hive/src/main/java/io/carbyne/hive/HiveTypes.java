package io.carbyne.hive;

import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.TimestampTZUtil;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * Converts Carbyne's types to Hive's.
 *
 * @param zone the session's time zone, in which Hive shows an instant
 */
record HiveTypes(ZoneId zone) {
  static HiveTypes of(Configuration settings) {
    return new HiveTypes(
        TimestampTZUtil.parseTimeZone(
            HiveConf.getVar(settings, HiveConf.ConfVars.HIVE_LOCAL_TIME_ZONE)));
  }

  TypeInfo of(Field field) {
    int precision = field.type().precision();
    List<Field> children = field.type().children();
    return switch (kindOf(field)) {
      case BOOLEAN -> TypeInfoFactory.booleanTypeInfo;
      case TINYINT -> TypeInfoFactory.byteTypeInfo;
      case SMALLINT -> TypeInfoFactory.shortTypeInfo;
      case INT -> TypeInfoFactory.intTypeInfo;
      case BIGINT -> TypeInfoFactory.longTypeInfo;
      case FLOAT -> TypeInfoFactory.floatTypeInfo;
      case DOUBLE -> TypeInfoFactory.doubleTypeInfo;
      case DECIMAL -> TypeInfoFactory.getDecimalTypeInfo(precision, field.type().scale());
      case DATE -> TypeInfoFactory.dateTypeInfo;
      case TIMESTAMP -> TypeInfoFactory.getTimestampTZTypeInfo(zone);
      case TIMESTAMP_NTZ -> TypeInfoFactory.timestampTypeInfo;
      case STRING -> TypeInfoFactory.stringTypeInfo;
      case CHAR -> TypeInfoFactory.getCharTypeInfo(precision);
      case VARCHAR -> TypeInfoFactory.getVarcharTypeInfo(precision);
      case BINARY -> TypeInfoFactory.binaryTypeInfo;
      case ARRAY -> TypeInfoFactory.getListTypeInfo(of(children.get(0)));
      case MAP -> TypeInfoFactory.getMapTypeInfo(of(children.get(0)), of(children.get(1)));
      case STRUCT -> struct(children);
    };
  }

  TypeInfo struct(List<Field> fields) {
    return TypeInfoFactory.getStructTypeInfo(
        new ArrayList<>(
            fields.stream().map(field -> field.name().toLowerCase(Locale.ROOT)).toList()),
        new ArrayList<>(fields.stream().map(this::of).toList()));
  }

  /**
   * Returns the kind that Hive sees. A char or varchar whose length Hive cannot declare is a
   * string.
   */
  static Kind kindOf(Field field) {
    Kind kind = field.type().kind();
    int length = field.type().precision();
    int longest = kind == Kind.CHAR ? HiveChar.MAX_CHAR_LENGTH : HiveVarchar.MAX_VARCHAR_LENGTH;
    return (kind == Kind.CHAR || kind == Kind.VARCHAR) && (length < 1 || length > longest)
        ? Kind.STRING
        : kind;
  }
}
