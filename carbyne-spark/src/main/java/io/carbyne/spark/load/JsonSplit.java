package io.carbyne.spark.load;

import io.carbyne.core.csv.BadRecord;
import io.carbyne.core.csv.BadRecordAction;
import io.carbyne.core.csv.SourceFile;
import io.carbyne.core.csv.TextReader;
import io.carbyne.core.csv.TextSplit;
import io.carbyne.format.type.Schema;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One JSON file, which one task reads. */
record JsonSplit(SourceFile file, Schema columns, JsonOptions options) implements TextSplit {
  @Override
  public long length() {
    return file.length();
  }

  @Override
  public TextReader open(BadRecordAction action, @Nullable Consumer<BadRecord> log) {
    return new JsonReader(this, action, log);
  }
}
