package io.carbyne.spark.table;

import io.carbyne.core.connect.Catalog;
import io.carbyne.core.connect.task.ResultLimit;
import io.carbyne.core.connect.task.Scratch;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.spark.catalyst.shim.Sessions;
import io.carbyne.spark.data.SparkTasks;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.sql.SparkSession;

/** Opens tables whose own work runs in Spark's tasks. */
public final class SessionTables {
  /**
   * There is one catalog per application, because a server has a session for each client and the
   * memory limit must cover them all.
   */
  private static final Map<Object, Catalog> CATALOGS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private SessionTables() {}

  public static Catalog create() {
    return CATALOGS
        .computeIfAbsent(
            Sessions.application(SparkSession.active()), state -> new Catalog(new ActiveTasks()))
        .forAnotherSession();
  }

  private record ActiveTasks() implements Tasks {
    private static Tasks active() {
      return SparkTasks.of(SparkSession.active());
    }

    @Override
    public <T extends Serializable, R extends Serializable> List<R> map(
        List<T> inputs, Work<T, R> work) {
      return SparkTasks.unwrapping(() -> active().map(inputs, work));
    }

    @Override
    public ResultLimit resultLimit() {
      return active().resultLimit();
    }

    @Override
    public int parallelism() {
      return active().parallelism();
    }

    @Override
    public Scratch scratch() {
      return active().scratch();
    }
  }
}
