package io.carbyne.core.connect;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;

/** Parses the protobuf messages that an engine has carried. */
final class Messages {
  private Messages() {}

  static <T> T parse(Parser<T> parser, byte[] bytes, String what) {
    try {
      return parser.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw damaged(what, e);
    }
  }

  static CarbyneException damaged(String what, Exception cause) {
    return new CarbyneException(
        ErrorCode.CORRUPT,
        "The bytes of %s cannot be read. Check that every process runs the same release of Carbyne."
            .formatted(what),
        cause);
  }
}
