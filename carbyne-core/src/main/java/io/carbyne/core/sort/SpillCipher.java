package io.carbyne.core.sort;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.KeyGenerator;
import javax.crypto.SecretKey;
import javax.crypto.spec.IvParameterSpec;

/**
 * Encrypts one file with a random key that stays in memory. It uses AES in counter mode, as Spark
 * does for its own spills, so any range can be read alone and decrypting is the same as encrypting.
 */
final class SpillCipher {
  private static final int KEY_BITS = 256;
  private static final int BLOCK_BYTES = 16;

  /** The JVM turns to the processor's AES instructions only after many calls. */
  private static final int STEP_BYTES = 4 << 10;

  private final SecretKey key;
  private final Cipher cipher;

  SpillCipher() {
    try {
      KeyGenerator keys = KeyGenerator.getInstance("AES");
      keys.init(KEY_BITS);
      key = keys.generateKey();
      cipher = Cipher.getInstance("AES/CTR/NoPadding");
    } catch (GeneralSecurityException e) {
      throw failure(e);
    }
  }

  /** Encrypts or decrypts, in place, the bytes that lie at this position of the file. */
  void apply(long position, byte[] bytes, int offset, int length) {
    byte[] counter =
        ByteBuffer.allocate(BLOCK_BYTES).putLong(Long.BYTES, position / BLOCK_BYTES).array();
    try {
      cipher.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(counter));
      cipher.update(new byte[(int) (position % BLOCK_BYTES)]);
      for (int done = 0; done < length; done += STEP_BYTES) {
        int at = offset + done;
        cipher.update(bytes, at, Math.min(STEP_BYTES, length - done), bytes, at);
      }
    } catch (GeneralSecurityException e) {
      throw failure(e);
    }
  }

  private static IllegalStateException failure(GeneralSecurityException cause) {
    return new IllegalStateException("This JVM cannot encrypt a spill with AES/CTR", cause);
  }
}
