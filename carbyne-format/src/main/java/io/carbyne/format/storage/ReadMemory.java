package io.carbyne.format.storage;

import java.io.Serializable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The read-ahead memory of one task, which its open files share evenly. */
public final class ReadMemory implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int BYTES = 128 << 20;
  private static final int MAX_BYTES_OF_A_FILE = 64 << 20;

  private final AtomicInteger openFiles = new AtomicInteger();
  private final AtomicLong heldBytes = new AtomicLong();

  /** The bytes that the files hold or have requested, for an engine that tracks its memory. */
  public long heldBytes() {
    return heldBytes.get();
  }

  void add(long bytes) {
    heldBytes.addAndGet(bytes);
  }

  void opened() {
    openFiles.incrementAndGet();
  }

  void closed() {
    openFiles.decrementAndGet();
  }

  int share() {
    return Math.min(MAX_BYTES_OF_A_FILE, BYTES / Math.max(1, openFiles.get()));
  }

  /** A copy in another process has no file open. */
  private Object readResolve() {
    return new ReadMemory();
  }
}
