package io.carbyne.core.connect;

import io.carbyne.format.file.SchemaCodec;
import io.carbyne.format.proto.SchemaProto;
import io.carbyne.format.type.Schema;

/** A table's columns as bytes, for an engine whose tasks get their settings as text. */
public final class Schemas {
  private static final String NAME = "a table's columns";

  private Schemas() {}

  public static byte[] encode(Schema schema) {
    return SchemaCodec.encode(schema).toByteArray();
  }

  public static Schema decode(byte[] bytes) {
    return SchemaCodec.decode(Messages.parse(SchemaProto.parser(), bytes, NAME), NAME);
  }
}
