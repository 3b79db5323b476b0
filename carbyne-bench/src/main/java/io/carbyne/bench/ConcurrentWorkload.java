package io.carbyne.bench;

import io.carbyne.cli.race.Contender;
import io.carbyne.cli.race.Workload;
import io.carbyne.tpch.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Many clients at once, each with a query of its own. The time is until the last has its answer.
 */
record ConcurrentWorkload(String name, int clients, IntFunction<String> sqlOfQuery)
    implements Workload {
  @Override
  public void prepare(Contender contender) {
    contender.use();
  }

  @Override
  public Supplier<Answer> run(Contender contender, int round) {
    ExecutorService threads = Executors.newFixedThreadPool(clients);
    try {
      List<CompletableFuture<List<? extends List<?>>>> answers =
          IntStream.range(round * clients, (round + 1) * clients)
              .mapToObj(
                  query ->
                      CompletableFuture.<List<? extends List<?>>>supplyAsync(
                          () -> contender.query(sqlOfQuery.apply(query)), threads))
              .toList();
      List<List<?>> rows = new ArrayList<>();
      answers.forEach(answer -> rows.addAll(answer.join()));
      return () -> Answer.of(rows);
    } finally {
      threads.shutdown();
    }
  }
}
