package io.carbyne.core.connect.task;

/** The engine's account of the memory that one operator of a task holds. */
public interface TaskMemory {
  /** Asks to hold this many bytes in all. An operator that is refused must spill. */
  boolean tryToHold(long bytes);
}
