package io.carbyne.bench.comet;

import io.carbyne.cli.console.Console;
import io.carbyne.cli.race.RaceSpark;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The other end of a {@link CometProcess}. It answers statements until its input ends. */
public final class CometWorker {
  private CometWorker() {}

  /** Takes the warehouse's folder, and then the key and the value of each Spark setting. */
  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    // Whatever a library prints must not get among the replies.
    System.setOut(System.err);
    Map<String, String> settings = new HashMap<>();
    for (int i = 1; i < arguments.length; i += 2) {
      settings.put(arguments[i], arguments[i + 1]);
    }
    Console console = new Console(InputStream.nullInputStream(), System.err, System.err);
    RaceSpark spark =
        new RaceSpark(RaceSpark.configure(Path.of(arguments[0]), settings).start(console));
    try (ObjectOutputStream replies =
        new ObjectOutputStream(
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)))) {
      replies.flush();
      ObjectInputStream requests = new ObjectInputStream(System.in);
      while (true) {
        replies.writeObject(answer(spark, (String) requests.readObject()));
        replies.reset();
        replies.flush();
      }
    } catch (EOFException raceIsOver) {
      System.exit(0);
    }
  }

  /** The rows, or the text of the error. */
  private static Object answer(RaceSpark spark, String sql) {
    try {
      return spark.query(sql).stream()
          .map(row -> row.stream().map(String::valueOf).toArray(String[]::new))
          .toArray(String[][]::new);
    } catch (Exception e) {
      return e.toString();
    }
  }
}
