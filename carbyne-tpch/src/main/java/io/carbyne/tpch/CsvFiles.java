package io.carbyne.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Generates the parts of a file in parallel, and writes them in order. */
final class CsvFiles {
  private CsvFiles() {}

  static void write(Path file, List<String> header, List<Supplier<CharSequence>> parts)
      throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    Path unfinished = file.resolveSibling("." + file.getFileName() + ".unfinished");
    try {
      try (OutputStream out = Files.newOutputStream(unfinished)) {
        out.write((String.join(",", header) + "\n").getBytes(UTF_8));
        writeParts(parts, out);
      }
      Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(unfinished);
    }
  }

  private static void writeParts(List<Supplier<CharSequence>> parts, OutputStream out)
      throws IOException {
    int cores = Runtime.getRuntime().availableProcessors();
    ExecutorService workers = Executors.newFixedThreadPool(cores);
    try {
      Queue<CompletableFuture<byte[]>> pending = new ArrayDeque<>();
      for (Supplier<CharSequence> part : parts) {
        pending.add(
            CompletableFuture.supplyAsync(() -> part.get().toString().getBytes(UTF_8), workers));
        if (pending.size() > cores) {
          out.write(pending.remove().join());
        }
      }
      while (!pending.isEmpty()) {
        out.write(pending.remove().join());
      }
    } finally {
      workers.shutdownNow();
    }
  }
}
