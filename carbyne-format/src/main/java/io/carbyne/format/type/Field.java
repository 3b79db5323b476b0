package io.carbyne.format.type;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A column, or a part of a nested one. Files and filters know it by id, never by name.
 *
 * @param properties what engines attach, such as a comment or a collation
 */
public record Field(
    int id, String name, Type type, boolean nullable, Map<String, String> properties)
    implements Serializable {
  /** The property that names a string's collation, unless that is by bytes. */
  public static final String COLLATION = "collation";

  public Field {
    properties = Map.copyOf(properties);
  }

  /**
   * Whether the field has a collation. Filters compare only bytes, so they cannot be used on such a
   * field.
   */
  public boolean isCollated() {
    return properties.containsKey(COLLATION);
  }

  /** A nullable field with no properties. */
  public static Field of(int id, String name, Type type) {
    return new Field(id, name, type, true, Map.of());
  }

  public Field withName(String newName) {
    return new Field(id, newName, type, nullable, properties);
  }

  public Field withNullable(boolean newNullable) {
    return new Field(id, name, type, newNullable, properties);
  }

  public Field withProperties(Map<String, String> newProperties) {
    return new Field(id, name, type, nullable, newProperties);
  }

  public Field withChildren(List<Field> children) {
    return withType(new Type(type.kind(), type.precision(), type.scale(), children));
  }

  public Field withType(Type newType) {
    return new Field(id, name, newType, nullable, properties);
  }
}
