package io.carbyne.core.log;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.carbyne.core.proto.EntryProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.storage.Checksums;
import io.carbyne.format.storage.Storage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The bytes of every file of the log: a header with a checksum, and then one message. */
record LogFile(Storage storage, String path) {
  /** "CRBL", as a little-endian int. */
  private static final int MAGIC = 0x4C425243;

  static final int FORMAT_VERSION = 1;

  /** The magic, the format version, and the checksum of what follows. */
  private static final int HEADER_BYTES = 12;

  static byte[] encode(MessageLite message) {
    byte[] body = message.toByteArray();
    ByteBuffer file =
        ByteBuffer.allocate(HEADER_BYTES + body.length).order(ByteOrder.LITTLE_ENDIAN);
    return file.putInt(MAGIC).putInt(FORMAT_VERSION).putInt(Checksums.of(body)).put(body).array();
  }

  String describe() {
    return storage.location() + "/" + path;
  }

  /** The file as it is stored, or null if there is none. */
  byte @Nullable [] bytes() {
    try {
      return storage.read(path);
    } catch (CarbyneException e) {
      if (e.code() == ErrorCode.NOT_FOUND) {
        return null;
      }
      throw e;
    }
  }

  /** Null if there is no such file. */
  <T> @Nullable T read(Parser<T> parser) {
    byte[] bytes = bytes();
    if (bytes == null) {
      return null;
    }
    ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.length < HEADER_BYTES || file.getInt() != MAGIC) {
      throw damaged("does not start as a Carbyne log file does", null);
    }
    long formatVersion = Integer.toUnsignedLong(file.getInt());
    if (formatVersion > FORMAT_VERSION) {
      throw LogErrors.tooNew(describe(), "has format version " + formatVersion);
    }
    int checksum = Checksums.of(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES);
    if (formatVersion == 0 || file.getInt() != checksum) {
      throw damaged("does not match its checksum", null);
    }
    try {
      return parser.parseFrom(file);
    } catch (InvalidProtocolBufferException e) {
      throw damaged("cannot be parsed", e);
    }
  }

  /** Reads the entry or the checkpoint of a version. Null if there is no such file. */
  @Nullable EntryProto readEntry(long version) {
    EntryProto entry = read(EntryProto.parser());
    if (entry != null) {
      Features.requireKnown(entry, describe());
      if (entry.getVersion() != version || entry.getCommitIdsCount() == 0) {
        throw damaged("holds version " + entry.getVersion(), null);
      }
    }
    return entry;
  }

  EntryProto requireEntry(long version) {
    EntryProto entry = readEntry(version);
    if (entry == null) {
      throw damaged("is missing", null);
    }
    return entry;
  }

  CarbyneException damaged(String how, @Nullable Throwable cause) {
    return LogErrors.damaged(describe(), how, cause);
  }
}
