package io.carbyne.load.json;

import io.carbyne.format.type.Schema;
import io.carbyne.load.source.BadRecord;
import io.carbyne.load.source.BadRecordAction;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.source.TextReader;
import io.carbyne.load.source.TextSplit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One JSON file, which one task reads. */
public record JsonSplit(SourceFile file, Schema columns, JsonOptions options) implements TextSplit {
  @Override
  public long length() {
    return file.length();
  }

  @Override
  public TextReader open(BadRecordAction action, @Nullable Consumer<BadRecord> log) {
    return new JsonReader(this, action, log);
  }
}
