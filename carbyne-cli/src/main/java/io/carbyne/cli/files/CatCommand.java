package io.carbyne.cli.files;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.output.Format;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.BatchReader;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints rows in their stored order. */
@Command(
    name = "cat",
    description = "Print the rows of a data file or a table.",
    footer = {
      "  carbyne cat spark-warehouse/sales --limit 10",
      "  carbyne cat spark-warehouse/sales --columns town,n --format json"
    })
public final class CatCommand implements Callable<Integer> {
  private final Console console;

  @Mixin final Place path = new Place();

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), csv or json.")
  Format format = Format.TABLE;

  @Option(names = "--columns", split = ",", paramLabel = "NAME", description = "Only these.")
  List<String> columns = new ArrayList<>();

  @Option(names = "--limit", paramLabel = "N", description = "Stop after this many rows.")
  long limit = Long.MAX_VALUE;

  public CatCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    if (limit < 0) {
      throw CarbyneException.invalid("--limit is %s. Give 0 or more.", limit);
    }
    Source source = Source.open(path);
    Schema projection = project(source.schema());
    List<String> names = projection.fields().stream().map(Field::name).toList();
    try (BatchReader batches = source.read(projection)) {
      VectorValues values = new VectorValues(ZoneId.systemDefault());
      format.print(names, new BatchRows(batches, values, limit), console.out());
    }
    return 0;
  }

  private Schema project(Schema schema) {
    return columns.isEmpty()
        ? schema
        : new Schema(columns.stream().map(name -> find(schema, name)).distinct().toList());
  }

  private Field find(Schema schema, String name) {
    return schema.fields().stream()
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new CarbyneException(
                    ErrorCode.NOT_FOUND,
                    "%s has no column %s. carbyne inspect lists its columns."
                        .formatted(path, name)));
  }
}
