package io.carbyne.core.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;

/** Lets threads run one at a time, in an order that a seed decides. */
final class Turns {
  private final Random random;
  private final List<Semaphore> waiting = new ArrayList<>();
  private Semaphore running;
  private final List<Throwable> failures = new ArrayList<>();

  Turns(long seed) {
    this.random = new Random(seed);
  }

  void runAll(List<Runnable> actors) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (Runnable actor : actors) {
      Semaphore turn = new Semaphore(0);
      waiting.add(turn);
      threads.add(new Thread(() -> act(actor, turn)));
    }
    threads.forEach(Thread::start);
    wakeOne();
    for (Thread thread : threads) {
      thread.join();
    }
    if (!failures.isEmpty()) {
      throw new AssertionError(failures.get(0));
    }
  }

  private void act(Runnable actor, Semaphore turn) {
    turn.acquireUninterruptibly();
    try {
      actor.run();
    } catch (RuntimeException | AssertionError e) {
      failures.add(e);
    } finally {
      wakeOne();
    }
  }

  /** Others may run now. A long stretch for one actor is what lets it overtake another. */
  void offer(double chance) {
    if (random.nextDouble() < chance) {
      Semaphore own = running;
      waiting.add(own);
      wakeOne();
      own.acquireUninterruptibly();
    }
  }

  private void wakeOne() {
    if (!waiting.isEmpty()) {
      running = waiting.remove(random.nextInt(waiting.size()));
      running.release();
    }
  }
}
