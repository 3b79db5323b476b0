package io.carbyne.format.storage;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves many reads from few requests. Prefetched ranges are merged with their neighbours and
 * fetched in the background. Any other read fetches a window around itself, and the window grows
 * while reads stay sequential.
 */
public final class ReadAhead implements InputFile {
  /** Transferring this many extra bytes costs less than making another request. */
  private static final int REQUEST_COST_BYTES = 128 << 10;

  private static final int MAX_REQUEST_BYTES = 8 << 20;
  private static final int REQUESTS_AT_ONCE = 16;

  /** Ranges that are read together are fetched at the same time, so only the nearest are merged. */
  private static final int MAX_GAP_BYTES = 4 << 10;

  /**
   * One request.
   *
   * @param awaited the prefetched ranges in this request that have not been read yet
   */
  private record Request(ByteRange range, FutureTask<byte[]> bytes, Set<ByteRange> awaited) {}

  private final RangeSource file;
  private final ReadMemory memory;

  /** The requests held, oldest first. Their ranges may overlap. */
  private final Deque<Request> requests = new ArrayDeque<>();

  private long bytesHeld;

  /** The announced requests that no thread has begun. */
  private final Queue<FutureTask<byte[]>> waiting = new ConcurrentLinkedQueue<>();

  private final Semaphore freeThreads = new Semaphore(REQUESTS_AT_ONCE);
  private boolean closed;

  public ReadAhead(RangeSource file, ReadMemory memory) {
    this.file = file;
    this.memory = memory;
    memory.opened();
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public long length() {
    return file.length();
  }

  /**
   * A scan has up to four prefetch windows in flight, two for its filter and two for its
   * projection, so each gets a fifth of the file's memory.
   */
  @Override
  public int prefetchBytes() {
    return memory.share() / 5;
  }

  @Override
  public synchronized void prefetch(List<ByteRange> ranges) {
    List<ByteRange> wanted = new ArrayList<>();
    for (ByteRange range : ranges) {
      Request held = find(range);
      if (held != null) {
        held.awaited.add(range);
      } else if (range.length() > 0 && canHold(range)) {
        wanted.add(range);
      }
    }
    long room = closed ? 0 : memory.share();
    for (RangeGroup group : RangeGroup.merge(wanted, REQUEST_COST_BYTES, maxRequestBytes())) {
      room -= group.span().length();
      if (room < 0) {
        return;
      }
      waiting.add(add(group.span(), new HashSet<>(group.members())).bytes);
      startFetching();
    }
  }

  @Override
  public synchronized void read(long position, byte[] into, int offset, int length) {
    if (length == 0) {
      return;
    }
    ByteRange range = new ByteRange(position, length);
    Request request = find(range);
    if (request == null && !canHold(range)) {
      file.read(position, into, offset, length);
      return;
    } else if (request == null) {
      request = add(windowFor(range), new HashSet<>());
    }
    System.arraycopy(
        await(request), (int) (position - request.range.position()), into, offset, length);
    if (request.awaited.remove(range) && request.awaited.isEmpty()) {
      release(request);
    }
  }

  @Override
  public List<byte[]> read(List<ByteRange> ranges) {
    Map<ByteRange, byte[]> parts = new ConcurrentHashMap<>();
    List<ByteRange> wanted = new ArrayList<>();
    for (ByteRange range : ranges) {
      if (range.length() == 0 || isHeld(range)) {
        byte[] bytes = new byte[range.length()];
        read(range.position(), bytes, 0, bytes.length);
        parts.put(range, bytes);
      } else {
        wanted.add(range);
      }
    }
    List<Supplier<Boolean>> calls = new ArrayList<>();
    for (RangeGroup group : RangeGroup.merge(wanted, MAX_GAP_BYTES, MAX_REQUEST_BYTES)) {
      calls.add(
          () -> {
            byte[] bytes = fetch(group.span());
            for (ByteRange range : group.members()) {
              int from = (int) (range.position() - group.span().position());
              parts.put(range, Arrays.copyOfRange(bytes, from, from + range.length()));
            }
            return true;
          });
    }
    IoThreads.callSmallReads(calls);
    return ranges.stream().map(range -> requireNonNull(parts.get(range))).toList();
  }

  private synchronized boolean isHeld(ByteRange range) {
    return find(range) != null;
  }

  private byte[] fetch(ByteRange range) {
    byte[] bytes = new byte[range.length()];
    file.read(range.position(), bytes, 0, bytes.length);
    return bytes;
  }

  private int maxRequestBytes() {
    return Math.min(MAX_REQUEST_BYTES, memory.share());
  }

  private boolean canHold(ByteRange range) {
    return range.position() >= 0 && range.end() <= length() && range.length() <= memory.share();
  }

  /** Finds a request that covers the range, preferring one that was made for exactly that range. */
  private @Nullable Request find(ByteRange range) {
    Request found = null;
    for (Request request : requests) {
      if (request.range.contains(range)) {
        if (request.awaited.contains(range)) {
          return request;
        }
        found = request;
      }
    }
    return found;
  }

  private ByteRange windowFor(ByteRange range) {
    long size = REQUEST_COST_BYTES;
    Request behind = find(new ByteRange(range.position(), 0));
    if (behind != null && behind.awaited.isEmpty()) {
      size = Math.max(size, 4L * behind.range.length());
      release(behind);
    }
    size = Math.min(size, maxRequestBytes());
    // A footer is read backwards from the file's end.
    long start =
        Math.max(0, Math.min(range.position(), length() - Math.min(size, REQUEST_COST_BYTES)));
    long end = Math.min(length(), Math.max(range.end(), start + size));
    return new ByteRange(start, (int) (end - start));
  }

  private Request add(ByteRange range, Set<ByteRange> awaited) {
    while (!requests.isEmpty() && bytesHeld + range.length() > memory.share()) {
      release(requests.getFirst());
    }
    Request request = new Request(range, new FutureTask<>(() -> fetch(range)), awaited);
    requests.add(request);
    bytesHeld += range.length();
    memory.add(range.length());
    return request;
  }

  private byte[] await(Request request) {
    // A request that has not begun is made here, ahead of the queue.
    request.bytes.run();
    try {
      return IoThreads.await(request.bytes);
    } catch (RuntimeException | Error e) {
      release(request);
      throw e;
    }
  }

  private void release(Request request) {
    request.bytes.cancel(false);
    waiting.remove(request.bytes);
    requests.remove(request);
    bytesHeld -= request.range.length();
    memory.add(-request.range.length());
  }

  /** If the pool has no thread to spare, a request waits until its bytes are read. */
  private void startFetching() {
    if (freeThreads.tryAcquire() && !IoThreads.tryToStart(this::fetchWaiting)) {
      freeThreads.release();
    }
  }

  private void fetchWaiting() {
    do {
      for (Runnable request = waiting.poll(); request != null; request = waiting.poll()) {
        request.run();
      }
      freeThreads.release();
      // A request may have come after the last poll, while this thread still counted as busy.
    } while (!waiting.isEmpty() && freeThreads.tryAcquire());
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    memory.closed();
    List.copyOf(requests).forEach(this::release);

    file.close();
  }
}
