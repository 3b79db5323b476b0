package io.carbyne.format.file;

import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.proto.FieldProto;
import io.carbyne.format.proto.SchemaProto;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import java.util.List;
import java.util.TreeMap;

/** Converts schemas to and from their stored form. */
public final class SchemaCodec {
  private SchemaCodec() {}

  public static SchemaProto encode(Schema schema) {
    return SchemaProto.newBuilder().addAllFields(encode(schema.fields())).build();
  }

  private static List<FieldProto> encode(List<Field> fields) {
    return fields.stream()
        .map(
            field ->
                FieldProto.newBuilder()
                    .setId(field.id())
                    .setName(field.name())
                    .setKind(field.type().kind().name())
                    .setPrecision(field.type().precision())
                    .setScale(field.type().scale())
                    .addAllChildren(encode(field.type().children()))
                    .setNotNull(!field.nullable())
                    .putAllProperties(new TreeMap<>(field.properties()))
                    .build())
        .toList();
  }

  /** Decodes a schema; {@code source} names the file that held it. */
  public static Schema decode(SchemaProto schema, String source) {
    try {
      return new Schema(decode(schema.getFieldsList(), source));
    } catch (CarbyneException e) {
      // An invalid type means that the stored bytes are damaged, so it must not be reported as the
      // user's mistake.
      throw e.code() == ErrorCode.FORMAT_TOO_NEW
          ? e
          : new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private static List<Field> decode(List<FieldProto> fields, String source) {
    return fields.stream()
        .map(
            field ->
                new Field(
                    field.getId(),
                    field.getName(),
                    new Type(
                        kind(field, source),
                        field.getPrecision(),
                        field.getScale(),
                        decode(field.getChildrenList(), source)),
                    !field.getNotNull(),
                    field.getPropertiesMap()))
        .toList();
  }

  private static Kind kind(FieldProto field, String source) {
    try {
      return Kind.valueOf(field.getKind());
    } catch (IllegalArgumentException e) {
      throw new CarbyneException(
          ErrorCode.FORMAT_TOO_NEW,
          "Column %s in %s has the type %s, which this release does not know. Upgrade Carbyne."
              .formatted(field.getName(), source, field.getKind()),
          e);
    }
  }
}
