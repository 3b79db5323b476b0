package io.carbyne.flink;

import io.carbyne.core.connect.StagedBatch;
import io.carbyne.core.meta.StreamMark;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * What is to be done once a checkpoint is complete. Checkpoints hold it until then.
 *
 * @param abandoned the files in the batch's folder that nothing needs once the batch is committed
 * @param last whether the input has ended
 */
record Delivery(StagedBatch batch, List<String> abandoned, boolean last) {
  static StateCodec<Delivery> codec() {
    return new StateCodec<>(Delivery::write, List.of(Delivery::readFirstLayout, Delivery::read));
  }

  private void write(DataOutput out) throws IOException {
    byte[] encoded = batch.encode();
    out.writeInt(encoded.length);
    out.write(encoded);
    StateCodec.writeNames(abandoned, out);
    out.writeBoolean(last);
  }

  private static Delivery read(DataInput in) throws IOException {
    byte[] encoded = new byte[in.readInt()];
    in.readFully(encoded);
    return new Delivery(StagedBatch.decode(encoded), StateCodec.readNames(in), in.readBoolean());
  }

  /** The savepoints of release 0.1.0 spell the batch out field by field. */
  private static Delivery readFirstLayout(DataInput in) throws IOException {
    StagedBatch batch =
        new StagedBatch(
            in.readUTF(),
            in.readUTF(),
            StateCodec.readNames(in),
            in.readBoolean() ? new StreamMark.Epoch(in.readUTF(), in.readLong(), 0) : null);
    return new Delivery(batch, StateCodec.readNames(in), in.readBoolean());
  }
}
