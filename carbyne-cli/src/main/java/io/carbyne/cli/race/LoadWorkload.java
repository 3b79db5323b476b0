package io.carbyne.cli.race;

import static java.util.stream.Collectors.joining;

import io.carbyne.tpch.Answer;
import io.carbyne.tpch.CsvTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A load from CSV into new tables. Its answer is a summary of every column. */
public record LoadWorkload(String name, Dataset dataset) implements Workload {
  @Override
  public void prepare(Contender contender) {
    contender.drop();
  }

  @Override
  public Supplier<Answer> run(Contender contender, int round) {
    contender.load();
    return () -> summarize(contender);
  }

  private Answer summarize(Contender contender) {
    contender.use();
    List<List<?>> rows = new ArrayList<>();
    dataset.tables().forEach(table -> rows.addAll(contender.query(summaryQuery(table))));
    return Answer.of(rows);
  }

  private static String summaryQuery(CsvTable table) {
    return table.columnNames().stream()
        .map("count(%1$s), min(%1$s), max(%1$s)"::formatted)
        .collect(joining(", ", "SELECT ", " FROM " + table.name()));
  }
}
