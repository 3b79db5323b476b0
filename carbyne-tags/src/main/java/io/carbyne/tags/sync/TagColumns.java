package io.carbyne.tags.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Kind;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import io.carbyne.hbase.Tag;
import io.carbyne.hbase.TagStoreException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Turns a table's rows into users with tags. A null makes no tag. */
public record TagColumns(Field uid, List<Field> columns, List<Field> skipped) {
  private static final Set<Kind> INTEGERS =
      Set.of(Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT);
  private static final Set<Kind> OTHERS =
      Set.of(Kind.BOOLEAN, Kind.DATE, Kind.STRING, Kind.CHAR, Kind.VARCHAR);

  /** The user's choice of columns. If none is named, every column that can make tags is used. */
  public record Choice(String uid, List<String> names) {
    public TagColumns in(TableDefinition definition) {
      Field id = definition.column(uid);
      if (!INTEGERS.contains(id.type().kind())) {
        throw CarbyneException.invalid(
            "Column %s is %s, and a user's id must be an integer. Name another with --uid.",
            id.name(), id.type());
      }
      List<Field> candidates =
          names.isEmpty()
              ? definition.schema().fields()
              : names.stream().map(definition::column).distinct().toList();
      List<Field> columns = new ArrayList<>();
      List<Field> skipped = new ArrayList<>();
      candidates.stream()
          .filter(field -> !field.equals(id))
          .forEach(field -> (makesTags(field.type()) ? columns : skipped).add(field));
      if (!names.isEmpty() && !skipped.isEmpty()) {
        throw CarbyneException.invalid(
            "Column %s is %s, which makes no tags. Name strings, integers, dates and booleans, or"
                + " arrays and maps of those.",
            skipped.get(0).name(), skipped.get(0).type());
      }
      return new TagColumns(id, columns, skipped);
    }
  }

  private static boolean makesTags(Type type) {
    return (type.kind() == Kind.ARRAY || type.kind() == Kind.MAP)
        ? type.children().stream().allMatch(child -> isPlain(child.type()))
        : isPlain(type);
  }

  private static boolean isPlain(Type type) {
    return INTEGERS.contains(type.kind()) || OTHERS.contains(type.kind());
  }

  /** Returns the columns to read: the uid, followed by the columns that make tags. */
  Schema projection() {
    return new Schema(Stream.concat(Stream.of(uid), columns.stream()).toList());
  }

  /**
   * A fingerprint of the columns. It changes whenever an unchanged row could produce different
   * tags.
   */
  String fingerprint() {
    StringBuilder text = new StringBuilder().append(uid.id());
    columns.forEach(
        each -> text.append("\n%s %s %s".formatted(each.id(), each.type(), each.name())));
    return UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8)).toString();
  }

  /** Returns the tags of one row of the {@link #projection}. */
  List<Tag> tagsOf(Batch batch, int row) {
    List<Tag> tags = new ArrayList<>();
    boolean firstArray = true;
    for (int i = 0; i < columns.size(); i++) {
      Field column = columns.get(i);
      try {
        add(column.name(), batch.column(i + 1), row, firstArray, tags);
      } catch (TagStoreException e) {
        throw CarbyneException.pastLimit(
            "Column %s of user %s makes a tag past the limit of %s characters. Leave it out with --columns.",
            column.name(), ((LongVector) batch.column(0)).get(row), Tag.MAX_LENGTH);
      }
      firstArray &= column.type().kind() != Kind.ARRAY;
    }
    return tags;
  }

  private void add(String name, Vector vector, int row, boolean firstArray, List<Tag> tags) {
    if (!(vector instanceof ListVector list)) {
      addValue(name, vector, row, tags);
    } else if (!list.isNull(row) && list.type().kind() == Kind.MAP) {
      Set<String> keys = new HashSet<>();
      for (int entry = list.start(row); entry < list.end(row); entry++) {
        // As in SQL, the first value of a duplicate key wins.
        String key = text(list.child(0), entry);
        if (keys.add(key)) {
          addValue(name + "." + key, list.child(1), entry, tags);
        }
      }
    } else if (!list.isNull(row)) {
      for (int entry = list.start(row); entry < list.end(row); entry++) {
        if (!list.child(0).isNull(entry)) {
          String element = text(list.child(0), entry);
          tags.add(firstArray && !isFlag(element) ? Tag.of(element) : Tag.of(name, element));
        }
      }
    }
  }

  /**
   * Whether a boolean column has this name. An array element of the same name must then be
   * qualified by its column, or the two tags would collide.
   */
  private boolean isFlag(String name) {
    for (Field column : columns) {
      if (column.type().kind() == Kind.BOOLEAN && column.name().equals(name)) {
        return true;
      }
    }
    return false;
  }

  private static void addValue(String name, Vector vector, int row, List<Tag> tags) {
    if (vector.isNull(row)) {
      return;
    }
    if (vector.type().kind() != Kind.BOOLEAN) {
      tags.add(Tag.of(name, text(vector, row)));
    } else if (((LongVector) vector).get(row) != 0) {
      tags.add(Tag.of(name));
    }
  }

  private static String text(Vector vector, int row) {
    if (vector instanceof BytesVector bytes) {
      int length = bytes.length(row);
      while (vector.type().kind() == Kind.CHAR
          && length > 0
          && bytes.data()[bytes.start(row) + length - 1] == ' ') {
        length--;
      }
      return new String(bytes.data(), bytes.start(row), length, UTF_8);
    }
    long value = ((LongVector) vector).get(row);
    return switch (vector.type().kind()) {
      case BOOLEAN -> Boolean.toString(value != 0);
      case DATE -> LocalDate.ofEpochDay(value).toString();
      default -> Long.toString(value);
    };
  }
}
