package io.carbyne.hbase.endpoint;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.RpcCallback;
import com.google.protobuf.RpcController;
import com.google.protobuf.Service;
import io.carbyne.hbase.expression.Expression;
import io.carbyne.hbase.expression.Parser;
import io.carbyne.hbase.stored.Binary;
import io.carbyne.hbase.stored.Settings;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.ipc.CoprocessorRpcUtils;
import org.apache.hadoop.hbase.regionserver.Region;
import org.jspecify.annotations.Nullable;

/**
 * The coprocessor of the index table. Table descriptors store this class's name, so it must not be
 * renamed.
 */
public final class TagEndpoint implements RegionCoprocessor, Service {
  private @Nullable Region region;

  @Override
  @SuppressWarnings("rawtypes") // HBase declares the raw type.
  public void start(CoprocessorEnvironment environment) {
    region = ((RegionCoprocessorEnvironment) environment).getRegion();
  }

  @Override
  public Iterable<Service> getServices() {
    return List.of(this);
  }

  @Override
  public ServiceDescriptor getDescriptorForType() {
    return Protocol.SERVICE;
  }

  @Override
  public Message getRequestPrototype(MethodDescriptor method) {
    return Protocol.prototype();
  }

  @Override
  public Message getResponsePrototype(MethodDescriptor method) {
    return Protocol.prototype();
  }

  @Override
  public void callMethod(
      MethodDescriptor method,
      RpcController controller,
      Message request,
      RpcCallback<Message> done) {
    try {
      Protocol.Method wanted = Protocol.Method.valueOf(method.getName());
      done.run(Protocol.wrap(Binary.decode(Protocol.unwrap(request), in -> serve(wanted, in))));
    } catch (IOException e) {
      CoprocessorRpcUtils.setControllerException(controller, e);
    } catch (RuntimeException e) {
      CoprocessorRpcUtils.setControllerException(controller, new DoNotRetryIOException(e));
    }
  }

  /**
   * A region that is splitting or moving fails the call, and HBase's client retries on the region
   * that replaces it.
   */
  private byte[] serve(Protocol.Method method, DataInputStream request) throws IOException {
    Region open = requireNonNull(region);
    int partitions = Settings.read(open.getTableDescriptor()).count();
    if (method != Protocol.Method.DESCRIBE && request.readInt() != partitions) {
      throw new DoNotRetryIOException(
          "The tag store was made anew with another number of partitions. Open it again.");
    }
    open.startRegionOperation();
    try {
      return switch (method) {
        case DESCRIBE -> describe(open, partitions);
        case ASK -> ask(open, QueryRequest.read(request));
        case WRITE -> write(open, Write.read(request));
        case SETTLE -> trimJournal(open, TrimJournalRequest.read(request));
      };
    } finally {
      open.closeRegionOperation();
    }
  }

  private static byte[] describe(Region region, int partitions) throws IOException {
    new Partition(region, 0).requireReadable();
    return Binary.encode(partitions, (count, out) -> out.writeInt(count));
  }

  private static byte[] ask(Region region, QueryRequest query) throws IOException {
    Expression expression = Parser.parse(query.expression());
    List<Answer> answers = new ArrayList<>();
    for (int number : query.partitions()) {
      Partition partition = new Partition(region, number);
      if (partition.isHere()) {
        answers.add(partition.answer(expression, query));
      }
    }
    return Binary.encode(answers, (all, out) -> Binary.writeList(all, out, Answer::write));
  }

  private static byte[] write(Region region, Write write) throws IOException {
    return Binary.encode(
        new Partition(region, write.partition()).write(write), Write.Receipt::write);
  }

  private static byte[] trimJournal(Region region, TrimJournalRequest request) throws IOException {
    new Partition(region, request.partition()).trimJournal(request.time());
    return new byte[0];
  }
}
