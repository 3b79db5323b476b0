package io.carbyne.core.txn;

import com.google.protobuf.InvalidProtocolBufferException;
import io.carbyne.core.proto.ClaimProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Storage;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One writer's request, in a file, that others leave some work to it for a while. No result depends
 * on it: a claim that is ignored, lost or left by a dead writer costs only time.
 */
public final class Claim {
  private static final long LONGEST_POLL_MILLIS = 100;

  private final Storage storage;
  private final String path;
  private final String owner = UUID.randomUUID().toString();
  private boolean mayBeHeld;

  public Claim(Storage storage, String path) {
    this.storage = storage;
    this.path = path;
  }

  boolean isHeld() {
    return mayBeHeld;
  }

  public boolean isHeldByAnother() {
    return rival().isPresent();
  }

  /** Takes the claim, unless another writer has it. */
  public boolean tryToTake(Duration duration) {
    return rival().isEmpty() && put(ClaimProto.newBuilder().setDurationMillis(duration.toMillis()));
  }

  /** Takes or renews the claim, once no other writer has it. */
  void take(ClaimProto.Builder claim) {
    release();
    while (!put(claim)) {
      rival().ifPresent(this::awaitEnd);
    }
  }

  private boolean put(ClaimProto.Builder claim) {
    mayBeHeld = true;
    // A storage that repeats a request may take this writer's own file for another's.
    mayBeHeld =
        storage.createIfAbsent(
                path,
                claim.setOwner(owner).setTime(System.currentTimeMillis()).build().toByteArray())
            || read().filter(this::isOwn).isPresent();
    return mayBeHeld;
  }

  private boolean isOwn(ClaimProto claim) {
    return claim.getOwner().equals(owner);
  }

  /** Another writer's claim. One whose time is up is deleted. */
  Optional<ClaimProto> rival() {
    Optional<ClaimProto> claim = read().filter(found -> !isOwn(found));
    if (claim.isPresent()
        && Math.abs(System.currentTimeMillis() - claim.get().getTime())
            > claim.get().getDurationMillis()) {
      storage.delete(path);
      return Optional.empty();
    }
    return claim;
  }

  /** Waits until a claim is given up or its time is up. */
  void awaitEnd(ClaimProto claim) {
    for (long pause = 1;
        rival().filter(claim::equals).isPresent();
        pause = Math.min(LONGEST_POLL_MILLIS, 2 * pause)) {
      try {
        Thread.sleep(1 + ThreadLocalRandom.current().nextLong(pause));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CarbyneException(
            ErrorCode.STORAGE_FAILURE,
            "The wait for another writer was interrupted. Nothing changed.",
            e);
      }
    }
  }

  private Optional<ClaimProto> read() {
    try {
      return Optional.of(ClaimProto.parseFrom(storage.read(path)));
    } catch (InvalidProtocolBufferException e) {
      // A claim that cannot be read counts as one whose time is up.
      return Optional.of(ClaimProto.getDefaultInstance());
    } catch (CarbyneException e) {
      if (e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /**
   * Gives the claim up, if this writer has it. If that fails, the claim ends when its time is up.
   */
  public void release() {
    try {
      if (mayBeHeld && read().filter(this::isOwn).isPresent()) {
        storage.delete(path);
      }
      mayBeHeld = false;
    } catch (CarbyneException e) {
      System.getLogger(Claim.class.getName())
          .log(
              System.Logger.Level.WARNING,
              "Could not delete " + path + ", so other writers may pause",
              e);
    }
  }
}
