package io.carbyne.load.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Vector;
import io.carbyne.load.source.FieldUsage;
import io.carbyne.load.source.RecordFault;
import io.carbyne.load.text.Excerpt;
import io.carbyne.load.text.Limits;
import io.carbyne.load.value.FolderValues;
import io.carbyne.load.value.NestedValueBudget;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the text of one JSON object into one more row of the table's vectors. */
final class JsonRecordParser {
  /** The parser accepts NaN and Infinity, which Python writes without quotes. */
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Limits.RECORD_BYTES).build())
          .build();

  private final JsonValueParser.Context context;
  private final JsonObjectParser columns;

  JsonRecordParser(Schema schema, JsonOptions options, FolderValues folders) {
    context = new JsonValueParser.Context(options, new NestedValueBudget(), new ArrayList<>());
    columns = new JsonObjectParser(schema.fields(), "", folders, context);
  }

  /** Appends the record as this row of the vectors. Returns its fault, or null if it is good. */
  @Nullable RecordFault append(byte[] bytes, int start, int length, Vector[] vectors, int row) {
    context.budget().startRecord();
    context.objects().forEach(JsonObjectParser::startRecord);
    try (JsonParser json = FACTORY.createParser(bytes, start, length)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        return unreadable(
            json.hasCurrentToken()
                ? "Expected an object, but found %s.".formatted(Excerpt.quoted(json.getText()))
                : "It is empty.");
      }
      RecordFault fault = columns.read(json, column -> vectors[column], row);
      if (json.nextToken() != null) {
        return unreadable("More follows its first object.");
      }
      String unrelated = columns.keyOfUnrelatedObject();
      return unrelated != null
          ? unreadable(
              "The object has none of the table's columns, only keys such as %s."
                  .formatted(Excerpt.quoted(unrelated)))
          : fault;
    } catch (JsonEOFException e) {
      return unreadable("The object does not end. If objects span lines, set MULTILINE to true.");
    } catch (JsonProcessingException e) {
      return unreadable(reasonOf(e) + ".");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns Jackson's message, reworded if it recommends a feature of Jackson that a user cannot
   * turn on.
   */
  static String reasonOf(JsonProcessingException failure) {
    String reason = String.valueOf(failure.getOriginalMessage());
    return reason.contains("ALLOW_COMMENTS")
        ? "JSON has no comments, so remove the text that starts with /"
        : reason.replaceFirst(": enable `[^`]*` to allow", ", which JSON does not allow");
  }

  private static RecordFault unreadable(String reason) {
    return new RecordFault(reason, RecordFault.Appended.NOTHING);
  }

  /** Whether the last record failed because its arrays and maps exceeded their memory limit. */
  boolean hadTooManyParts() {
    return context.budget().isSpent();
  }

  /**
   * Finds a key of the last record that looks like a misspelling of a column that the record lacks.
   */
  JsonObjectParser.@Nullable NearMiss nearMissOfLastRecord() {
    return first(JsonObjectParser::nearMissOfLastRecord);
  }

  /** Finds a key that looks like a misspelling of a column that no record has had. */
  JsonObjectParser.@Nullable NearMiss nearMissOfAllRecords() {
    return first(JsonObjectParser::nearMissOfAllRecords);
  }

  private JsonObjectParser.@Nullable NearMiss first(
      Function<JsonObjectParser, JsonObjectParser.@Nullable NearMiss> nearMiss) {
    for (JsonObjectParser object : context.objects()) {
      JsonObjectParser.NearMiss found = nearMiss.apply(object);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  FieldUsage fields() {
    return context.objects().stream()
        .map(JsonObjectParser::usage)
        .reduce(FieldUsage.NONE, FieldUsage::plus);
  }
}
