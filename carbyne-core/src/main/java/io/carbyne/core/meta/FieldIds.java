package io.carbyne.core.meta;

import io.carbyne.format.type.Field;

/** Numbers new fields. A field's id comes before the ids of the fields inside it. */
public final class FieldIds {
  private int next;

  FieldIds(int first) {
    next = first;
  }

  Field assignTo(Field field) {
    Field numbered =
        new Field(next++, field.name(), field.type(), field.nullable(), field.properties());
    return field.type().isNested()
        ? numbered.withChildren(field.type().children().stream().map(this::assignTo).toList())
        : numbered;
  }
}
