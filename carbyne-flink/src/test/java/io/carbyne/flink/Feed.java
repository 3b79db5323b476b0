package io.carbyne.flink;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;

/** A source of 0, 1, 2 and so on, which a test moves, fails and ends. */
@SuppressWarnings("deprecation") // Its successor would need an enumerator and splits.
final class Feed implements SourceFunction<Integer>, CheckpointedFunction {
  private static final long serialVersionUID = 1;

  /** Flink runs a copy of the feed, which finds the test's orders here. */
  private static final Map<UUID, Orders> ORDERS = new ConcurrentHashMap<>();

  private static final class Orders {
    final AtomicBoolean failureIsDue = new AtomicBoolean();
    volatile int limit;
    volatile int sent = -1;
    volatile boolean ends;
  }

  private final UUID id = UUID.randomUUID();
  private transient ListState<Integer> saved;
  private int next;
  private volatile boolean cancelled;

  private Orders orders() {
    return ORDERS.computeIfAbsent(id, key -> new Orders());
  }

  /** Returns when the ids below this one are on their way. */
  void sendUpTo(int limit) {
    orders().limit = limit;
    LocalFlink.waitUntil(() -> orders().sent == limit);
  }

  void fail() {
    orders().failureIsDue.set(true);
    LocalFlink.waitUntil(() -> !orders().failureIsDue.get());
  }

  void end() {
    orders().ends = true;
  }

  @Override
  public void run(SourceContext<Integer> context) throws InterruptedException {
    Orders orders = orders();
    while (!cancelled && !orders.ends) {
      if (orders.failureIsDue.getAndSet(false)) {
        throw new IllegalStateException("The planned failure");
      }
      synchronized (context.getCheckpointLock()) {
        while (next < orders.limit) {
          context.collect(next++);
        }
      }
      orders.sent = next;
      Thread.sleep(10);
    }
  }

  @Override
  public void cancel() {
    cancelled = true;
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    saved.update(List.of(next));
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    saved =
        context.getOperatorStateStore().getListState(new ListStateDescriptor<>("next", Types.INT));
    saved.get().forEach(each -> next = each);
  }
}
