package io.carbyne.hbase.endpoint;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;

/**
 * The endpoint's service, whose methods all take and return bytes. It is described here and not
 * generated, since HBase needs stubs from protoc 2.5, which has no build for today's ARM machines.
 */
public final class Protocol {
  private static final String ENVELOPE_NAME = "Envelope";
  private static final FileDescriptor FILE = describe();
  private static final Descriptor ENVELOPE = FILE.findMessageTypeByName(ENVELOPE_NAME);

  static final ServiceDescriptor SERVICE = FILE.getServices().get(0);

  /**
   * The endpoint's methods. Every request except {@code DESCRIBE} starts with the number of
   * partitions that the client assumes.
   */
  public enum Method {
    /** Takes nothing, and returns the number of partitions. */
    DESCRIBE,
    /** Takes a {@link QueryRequest}, and returns a list of {@link Answer}s. */
    ASK,
    /** Takes a {@link Write}, and returns its {@link Write.Receipt}. */
    WRITE,
    /** Takes a {@link TrimJournalRequest}, and returns nothing. */
    SETTLE;

    public MethodDescriptor descriptor() {
      return SERVICE.findMethodByName(name());
    }
  }

  private Protocol() {}

  public static Message prototype() {
    return DynamicMessage.getDefaultInstance(ENVELOPE);
  }

  public static Message wrap(byte[] body) {
    return DynamicMessage.newBuilder(ENVELOPE)
        .setField(ENVELOPE.findFieldByNumber(1), ByteString.copyFrom(body))
        .build();
  }

  public static byte[] unwrap(Message envelope) {
    return ((ByteString) envelope.getField(ENVELOPE.findFieldByNumber(1))).toByteArray();
  }

  private static FileDescriptor describe() {
    FieldDescriptorProto.Builder body =
        FieldDescriptorProto.newBuilder()
            .setName("body")
            .setNumber(1)
            .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL)
            .setType(FieldDescriptorProto.Type.TYPE_BYTES);
    ServiceDescriptorProto.Builder service = ServiceDescriptorProto.newBuilder().setName("Tags");
    for (Method method : Method.values()) {
      service.addMethod(
          MethodDescriptorProto.newBuilder()
              .setName(method.name())
              .setInputType(ENVELOPE_NAME)
              .setOutputType(ENVELOPE_NAME));
    }
    FileDescriptorProto file =
        FileDescriptorProto.newBuilder()
            .setName("carbyne/tags.proto")
            .setPackage("carbyne.v1")
            .addMessageType(DescriptorProto.newBuilder().setName(ENVELOPE_NAME).addField(body))
            .addService(service)
            .build();
    try {
      return FileDescriptor.buildFrom(file, new FileDescriptor[0]);
    } catch (DescriptorValidationException e) {
      throw new IllegalStateException(e);
    }
  }
}
